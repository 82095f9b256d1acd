/* When to send a request, when to trust its answer, and when to try again. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include "base/clock.h"
#include "base/maths.h"
#include "transfer.h"

#include <stdlib.h>

enum {
    DEFAULT_TIMEOUT = 10, /* seconds */
    DEFAULT_ATTEMPTS = 4,
    TICK = 100,                 /* milliseconds between chances to cancel */
    SIGN_OF_LIFE = 1 << 10,     /* bytes that put the time-out off */
    HEADWAY = 8 << 10,          /* bytes that forgive earlier failures */
    FIRST_RANGE = 16 << 10,     /* the header and index of a 4097² terrain, and more */
    WORTH_A_REQUEST = 64 << 10, /* a gap that is quicker to ask past than to read through */
};

struct holm_http {
    holm_transfer transfer;
    bool is_accepted; /* the current response */
    uint64_t asked_from;
    int failures;       /* in a row */
    uint64_t failed_at; /* the offset at which they began */
};

typedef enum { GO_ON, TRY_AGAIN, GIVE_UP } verdict;

#define JUDGE(outcome, error, ...) (holm_set_error(error, HOLM_ERROR_NETWORK, __VA_ARGS__), outcome)

static verdict judge_status(long status, holm_error *error) {
    bool may_pass = status == 408 || status == 429 || (status >= 500 && status != 501);
    const char *meaning = status == 404 || status == 410   ? "there is no such file"
                          : status == 401 || status == 403 ? "access is refused"
                          : may_pass                       ? "it is failing or busy"
                                                           : "that is not a file";
    return JUDGE(may_pass ? TRY_AGAIN : GIVE_UP, error, "the server answered %ld: %s", status,
                 meaning);
}

static bool is_same_file(const holm_remote_file *file, const holm_response *response) {
    bool has_sizes = response->file_size != UNKNOWN_SIZE && file->size != UNKNOWN_SIZE;
    if (response->status == RANGE_NOT_SATISFIABLE ||
        (has_sizes && response->file_size != file->size))
        return false;
    return file->has_checksums || !strcmp(response->version, file->version);
}

static verdict judge_response(holm_remote_file *file, holm_error *error) {
    holm_http *http = file->connection;
    holm_response *response = &http->transfer.response;
    if (response->status != OK && response->status != PARTIAL_CONTENT &&
        response->status != RANGE_NOT_SATISFIABLE)
        return judge_status(response->status, error);
    if (response->encoding[0])
        return JUDGE(
            GIVE_UP, error,
            "the server sends it with a Content-Encoding; have it serve the file as it is");
    if (http->transfer.position > http->asked_from)
        return JUDGE(GIVE_UP, error, "the server answered with a range that was not asked for");
    if (!file->responses++) {
        /* Only an empty file has no first byte. */
        response->file_size = response->status == RANGE_NOT_SATISFIABLE ? 0 : response->file_size;
    } else if (!is_same_file(file, response)) {
        file->must_restart = true;
        return JUDGE(GIVE_UP, error, "the file keeps changing while it is downloaded");
    } else if (strcmp(response->version, file->version) != 0) {
        file->has_new_version = true;
    }
    memcpy(file->version, response->version, sizeof file->version);
    file->is_ranged = response->status == PARTIAL_CONTENT;
    file->size = file->size == UNKNOWN_SIZE ? response->file_size : file->size;
    http->is_accepted = true;
    return GO_ON;
}

static verdict judge_ending(holm_remote_file *file, holm_error *error) {
    const holm_transfer *transfer = &file->connection->transfer;
    CURLcode result = transfer->result;
    if (result == CURLE_OK && transfer->response.status == OK && file->size == UNKNOWN_SIZE) {
        file->size = transfer->position;
        return GO_ON;
    }
    if (result == CURLE_OK && transfer->response.status == PARTIAL_CONTENT &&
        transfer->position > file->connection->asked_from)
        return GO_ON;
    if (result == CURLE_OK)
        return JUDGE(TRY_AGAIN, error, "the server sent less than was asked for");
    bool is_final = result == CURLE_UNSUPPORTED_PROTOCOL || result == CURLE_URL_MALFORMAT ||
                    result == CURLE_TOO_MANY_REDIRECTS || result == CURLE_SSL_CACERT_BADFILE ||
                    result == CURLE_PEER_FAILED_VERIFICATION;
    const char *cause =
        result == CURLE_UNSUPPORTED_PROTOCOL && strstr(transfer->message, "Protocol")
            ? "it redirects to something other than HTTP, or from HTTPS to HTTP"
        : transfer->message[0] ? transfer->message
                               : transfer->curl.curl_easy_strerror(result);
    return JUDGE(is_final ? GIVE_UP : TRY_AGAIN, error, "%s", cause);
}

static bool is_satisfied(const holm_remote_file *file) {
    const holm_wanted *wanted = &file->connection->transfer.wanted;
    return file->responses && (!wanted->size || wanted->offset >= file->size);
}

static bool serves(const holm_transfer *transfer) {
    uint64_t offset = transfer->wanted.offset;
    return transfer->easy && transfer->position <= offset &&
           (transfer->response.status == OK || offset - transfer->position <= WORTH_A_REQUEST);
}

static bool send_request(holm_remote_file *file, holm_error *error) {
    holm_http *http = file->connection;
    const holm_wanted *wanted = &http->transfer.wanted;
    uint64_t size = wanted->size > file->least_request ? wanted->size : file->least_request;
    uint64_t end = file->responses ? wanted->offset + size : FIRST_RANGE;
    http->is_accepted = false;
    http->asked_from = wanted->offset;
    return holm_send_request(&http->transfer, file->url, &file->def, wanted->offset,
                             file->is_partial ? end : UNKNOWN_SIZE, error);
}

/* Until the read is done, or the request is over. */
static verdict follow_request(holm_remote_file *file, holm_error *error) {
    holm_http *http = file->connection;
    holm_transfer *transfer = &http->transfer;
    uint64_t alive_at = transfer->position;
    double alive_since = holm_seconds(), reported = alive_since;
    while (!is_satisfied(file)) {
        if (transfer->has_ended && !transfer->is_paused) {
            verdict ending = judge_ending(file, error);
            holm_drop_request(transfer);
            return ending;
        }
        holm_pump_transfer(transfer, TICK);
        double now = holm_seconds();
        if (transfer->response.status && !http->is_accepted) {
            verdict first = judge_response(file, error);
            if (first != GO_ON)
                return first;
            alive_at = transfer->position;
        }
        if (transfer->position >= alive_at + SIGN_OF_LIFE) {
            alive_at = transfer->position;
            alive_since = now;
        } else if (now - alive_since > file->def.timeout && !is_satisfied(file)) {
            return JUDGE(TRY_AGAIN, error, "timed out: the server stalled for %g s",
                         file->def.timeout);
        }
        if (now - reported > TICK * 0.9e-3) {
            reported = now;
            if (!holm_report_progress(&file->progress, file->done, error))
                return GIVE_UP;
        }
    }
    return GO_ON;
}

/* Waits twice as long after each failure in a row. */
static bool back_off(holm_remote_file *file, holm_error *error) {
    const double first_wait = 0.2;
    holm_http *http = file->connection;
    holm_drop_request(&http->transfer);
    if (http->transfer.wanted.offset >= http->failed_at + HEADWAY) {
        http->failed_at = http->transfer.wanted.offset;
        http->failures = 0;
    }
    if (++http->failures >= file->def.attempts)
        return false;
    double wait =
        max_double(http->transfer.response.retry_after, ldexp(first_wait, http->failures - 1));
    for (double end = holm_seconds() + min_double(wait, file->def.timeout); holm_seconds() < end;) {
        nanosleep(&(struct timespec){0, TICK * 500000L}, NULL);
        if (!holm_report_progress(&file->progress, file->done, error))
            return false;
    }
    file->must_restart = file->responses && !file->has_checksums && !file->version[0];
    return !file->must_restart;
}

bool holm_read_remote(holm_remote_file *file, uint64_t offset, void *buffer, size_t *size,
                      holm_error *error) {
    holm_transfer *transfer = &file->connection->transfer;
    transfer->wanted = (holm_wanted){offset, buffer, *size};
    while (!is_satisfied(file)) {
        if (!serves(transfer) && !send_request(file, error))
            return false;
        verdict outcome = follow_request(file, error);
        if (outcome == GIVE_UP || (outcome == TRY_AGAIN && !back_off(file, error)))
            return false;
    }
    *size -= transfer->wanted.size;
    return true;
}

void holm_rest_remote(holm_remote_file *file) {
    enum { LAST_PUMPS = 2 }; /* one to resume it, and one to see its end */
    holm_http *http = file->connection;
    /* libcurl keeps a connection only if its request was finished. */
    http->transfer.wanted = (holm_wanted){.offset = UNKNOWN_SIZE};
    for (int i = 0; i < LAST_PUMPS && http->transfer.easy && !http->transfer.has_ended; i++)
        holm_pump_transfer(&http->transfer, 0);
    holm_drop_request(&http->transfer);
    http->failures = 0;
    http->failed_at = 0;
}

/* Like the rest of libcurl's state, it is not from the host's allocator. */
bool holm_connect_remote(holm_remote_file *file, holm_error *error) {
    if (!(file->connection = calloc(1, sizeof *file->connection)))
        return FAIL(error, HOLM_ERROR_MEMORY, "out of memory for libcurl");
    if (holm_open_transfer(&file->connection->transfer, error))
        return true;
    holm_disconnect_remote(file);
    return false;
}

void holm_disconnect_remote(holm_remote_file *file) {
    if (file->connection)
        holm_close_transfer(&file->connection->transfer);
    free(file->connection);
    file->connection = NULL;
}

bool holm_with_remote(holm_remote_file *file, holm_remote_job *job, void *context,
                      holm_error *error) {
    holm_http_def *def = &file->def;
    if (!(def->timeout >= 0) || def->attempts < 0)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the time-out and the attempts cannot be negative");
    def->timeout = def->timeout > 0 ? def->timeout : DEFAULT_TIMEOUT;
    def->attempts = def->attempts ? def->attempts : DEFAULT_ATTEMPTS;
    bool ok = false;
    file->must_restart = true;
    for (int attempt = 0; !ok && file->must_restart && attempt < def->attempts; attempt++) {
        file->size = UNKNOWN_SIZE;
        file->responses = 0;
        file->must_restart = false;
        ok = holm_connect_remote(file, error) && job(file, context, error);
        holm_disconnect_remote(file);
    }
    return ok;
}
