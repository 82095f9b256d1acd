/* A script of edits, as it runs. */
#ifndef HOLM_IO_SCRIPT_H
#define HOLM_IO_SCRIPT_H

#include "base/disk.h"
#include "base/list.h"
#include "holm/io.h"
#include "holm/script.h"
#include "json.h"

typedef struct {
    const char *path;
    holm_terrain *terrain;
    holm_editor *editor;
    holm_heap heap;
    holm_list slots; /* an undo_slot for each entry that was done, then those that were undone */
    size_t slots_done;
    holm_list points;
    holm_list stamp_pixels; /* of the last image, which the next entry may well use too */
    holm_stamp stamp;
    char stamp_path[PATH_CAPACITY];
    holm_import_def stamp_def; /* that it was read with */
} script_run;

/* Each reads the rest of an entry, and does it. */
bool holm_run_brush_entry(script_run *run, json_reader *entry, holm_brush_kind kind,
                          holm_edit_result *result);
bool holm_run_press_entry(script_run *run, json_reader *entry, holm_edit_result *result);
bool holm_run_cell_entry(script_run *run, json_reader *entry, holm_edit_result *result);
bool holm_run_road_entry(script_run *run, json_reader *entry, holm_road_kind kind,
                         holm_edit_result *result);
bool holm_run_objects_entry(script_run *run, json_reader *entry, bool is_harvest,
                            holm_edit_result *result);
bool holm_run_zone_entry(script_run *run, json_reader *entry, holm_edit_result *result);
bool holm_run_obstacle_entry(script_run *run, json_reader *entry, holm_edit_result *result);
bool holm_run_removal_entry(script_run *run, json_reader *entry, bool is_zone,
                            holm_edit_result *result);

/* The path that a member gives, from the script's folder. */
bool holm_get_path(const script_run *run, json_reader *entry, const char *name,
                   char path[PATH_CAPACITY]);

#endif
