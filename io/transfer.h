/* One HTTP request through libcurl, whose body is pulled a piece at a time. */
#ifndef HOLM_TRANSFER_H
#define HOLM_TRANSFER_H

#include "http.h"
#include "library.h"

#include <curl/curl.h>

/* curl.h wraps these in macros, which would hide the table's members. */
#undef curl_easy_getinfo
#undef curl_easy_setopt

/* clang-format off */
#define HOLM_CURL_FUNCTIONS(F)                                                                     \
    F(curl_easy_cleanup) F(curl_easy_getinfo) F(curl_easy_header) F(curl_easy_init)                \
    F(curl_easy_pause) F(curl_easy_setopt) F(curl_easy_strerror) F(curl_getdate)                   \
    F(curl_multi_add_handle) F(curl_multi_cleanup) F(curl_multi_info_read) F(curl_multi_init)      \
    F(curl_multi_perform) F(curl_multi_poll) F(curl_multi_remove_handle)                           \
    F(curl_global_init) F(curl_slist_append) F(curl_slist_free_all)
/* clang-format on */

typedef struct {
    HOLM_CURL_FUNCTIONS(LIBRARY_POINTER)
} holm_curl;

enum { OK = 200, PARTIAL_CONTENT = 206, RANGE_NOT_SATISFIABLE = 416 };

typedef struct {
    long status;                /* 0 until the headers have come */
    uint64_t file_size;         /* or UNKNOWN_SIZE */
    double retry_after;         /* seconds */
    char version[VERSION_SIZE]; /* a tag that changes whenever the file does; or empty */
    char encoding[32];          /* if the body is not the file's own bytes */
} holm_response;

typedef struct {
    uint64_t offset; /* in the file */
    uint8_t *buffer;
    size_t size;
} holm_wanted;

typedef struct {
    holm_curl curl;
    CURLM *multi;
    CURL *easy; /* NULL between requests */
    struct curl_slist *headers;
    holm_response response;
    uint64_t position;  /* in the file, of the next byte that will arrive */
    holm_wanted wanted; /* shrinks as it is filled */
    bool is_paused, has_ended;
    CURLcode result;
    char message[CURL_ERROR_SIZE];
} holm_transfer;

/* After a failure it must still be closed. */
bool holm_open_transfer(holm_transfer *transfer, holm_error *error);
void holm_close_transfer(holm_transfer *transfer);

/* For the bytes from `first` to just before `end`, which may be UNKNOWN_SIZE. */
bool holm_send_request(holm_transfer *transfer, const char *url, const holm_http_def *def,
                       uint64_t first, uint64_t end, holm_error *error);
void holm_drop_request(holm_transfer *transfer);

/* Returns when something has happened, or after that long. It stops once when the headers have
 * come, before any of the body is taken. */
void holm_pump_transfer(holm_transfer *transfer, int milliseconds);

#endif
