#include "transfer.h"

#include <inttypes.h>
#include <strings.h>

enum { MOST_REDIRECTS = 10, BUFFER_SIZE = 256 << 10 };

bool holm_open_transfer(holm_transfer *transfer, holm_error *error) {
    const char *const names[] = {HOLM_CURL_FUNCTIONS(LIBRARY_NAME) NULL};
    *transfer = (holm_transfer){0};
    if (!load_library(HOLM_CURL_LIBRARY, names, &transfer->curl))
        return FAIL(error, HOLM_ERROR_IO, "a URL needs libcurl, which did not load: %s", dlerror());
    if (transfer->curl.curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return FAIL(error, HOLM_ERROR_NETWORK, "libcurl did not start");
    /* Ranges count the bytes as they are sent, so those must be the file's own. */
    transfer->headers = transfer->curl.curl_slist_append(NULL, "Accept-Encoding: identity");
    transfer->multi = transfer->curl.curl_multi_init();
    return (transfer->headers && transfer->multi) ||
           FAIL(error, HOLM_ERROR_MEMORY, "out of memory for libcurl");
}

void holm_close_transfer(holm_transfer *transfer) {
    holm_drop_request(transfer);
    if (transfer->multi)
        transfer->curl.curl_multi_cleanup(transfer->multi);
    if (transfer->headers)
        transfer->curl.curl_slist_free_all(transfer->headers);
}

/* Of the last response, after redirects. Empty if it is absent; valid until the next call. */
static const char *header(const holm_transfer *transfer, const char *name) {
    struct curl_header *found;
    return transfer->curl.curl_easy_header(transfer->easy, name, 0, CURLH_HEADER, -1, &found) ==
                   CURLHE_OK
               ? found->value
               : "";
}

/* A weak tag promises nothing about bytes. Many servers make the tag from the file's time in whole
 * seconds, so that of a file just written may outlast another write. */
static void read_version(const holm_transfer *transfer, holm_response *response) {
    time_t modified = transfer->curl.curl_getdate(header(transfer, "Last-Modified"), NULL);
    time_t now = transfer->curl.curl_getdate(header(transfer, "Date"), NULL);
    const char *tag = header(transfer, "ETag");
    if (modified >= 0 && now <= modified)
        return;
    if (tag[0] == '"' && strlen(tag) < sizeof response->version)
        snprintf(response->version, sizeof response->version, "%s", tag);
    else if (modified >= 0)
        snprintf(response->version, sizeof response->version, "%lld", (long long)modified);
}

static void read_headers(holm_transfer *transfer) {
    holm_response *response = &transfer->response;
    curl_off_t length = -1, retry_after = 0;
    transfer->curl.curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &response->status);
    transfer->curl.curl_easy_getinfo(transfer->easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    transfer->curl.curl_easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &retry_after);
    response->retry_after = (double)retry_after;
    response->file_size = length < 0 ? UNKNOWN_SIZE : (uint64_t)length;
    transfer->position = 0;
    if (response->status == PARTIAL_CONTENT) {
        transfer->position = response->file_size = UNKNOWN_SIZE;
        /* NOLINTNEXTLINE(bugprone-unused-return-value): what is missing stays unknown */
        sscanf(header(transfer, "Content-Range"), "bytes %19" SCNu64 "-%*19[0-9]/%19" SCNu64,
               &transfer->position, &response->file_size);
    }
    read_version(transfer, response);
    const char *encoding = header(transfer, "Content-Encoding");
    if (strcasecmp(encoding, "identity") != 0)
        snprintf(response->encoding, sizeof response->encoding, "%s", encoding);
}

/* A piece that runs past what is wanted is not acknowledged, so libcurl offers it again. */
static size_t receive(char *bytes, size_t one, size_t count, void *context) {
    holm_transfer *transfer = context;
    holm_wanted *wanted = &transfer->wanted;
    uint64_t end = transfer->position + one * count;
    if (!transfer->response.status) {
        read_headers(transfer);
        transfer->is_paused = true;
        return CURL_WRITEFUNC_PAUSE;
    }
    if (wanted->size && wanted->offset >= transfer->position && wanted->offset < end) {
        size_t size =
            end - wanted->offset < wanted->size ? (size_t)(end - wanted->offset) : wanted->size;
        memcpy(wanted->buffer, bytes + (wanted->offset - transfer->position), size);
        *wanted = (holm_wanted){wanted->offset + size, wanted->buffer + size, wanted->size - size};
    }
    transfer->is_paused = end > wanted->offset;
    if (transfer->is_paused)
        return CURL_WRITEFUNC_PAUSE;
    transfer->position = end;
    return count;
}

bool holm_send_request(holm_transfer *transfer, const char *url, const holm_http_def *def,
                       uint64_t first, uint64_t end, holm_error *error) {
    holm_drop_request(transfer);
    CURL *easy = transfer->easy = transfer->curl.curl_easy_init();
    if (!easy)
        return FAIL(error, HOLM_ERROR_MEMORY, "out of memory for libcurl");
    char range[48];
    int length = snprintf(range, sizeof range, "%" PRIu64 "-", first);
    if (end != UNKNOWN_SIZE)
        snprintf(range + length, sizeof range - (size_t)length, "%" PRIu64, end - 1);
    const char *protocols = strncasecmp(url, "https:", 6) ? "http,https" : "https";
    CURLcode (*set)(CURL *, CURLoption, ...) = transfer->curl.curl_easy_setopt;
    bool failed =
        set(easy, CURLOPT_URL, url) || set(easy, CURLOPT_PROTOCOLS_STR, protocols) ||
        set(easy, CURLOPT_REDIR_PROTOCOLS_STR, protocols) ||
        set(easy, CURLOPT_FOLLOWLOCATION, 1L) ||
        set(easy, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS) ||
        set(easy, CURLOPT_RANGE, first || end != UNKNOWN_SIZE ? range : NULL) ||
        set(easy, CURLOPT_HTTPHEADER, transfer->headers) ||
        set(easy, CURLOPT_USERAGENT, "holm/" HOLM_VERSION) || set(easy, CURLOPT_NOSIGNAL, 1L) ||
        set(easy, CURLOPT_BUFFERSIZE, (long)BUFFER_SIZE) ||
        set(easy, CURLOPT_ERRORBUFFER, transfer->message) ||
        set(easy, CURLOPT_WRITEFUNCTION, receive) || set(easy, CURLOPT_WRITEDATA, transfer) ||
        (def->ca_file &&
         (set(easy, CURLOPT_CAINFO, def->ca_file) || set(easy, CURLOPT_CAPATH, NULL))) ||
        transfer->curl.curl_multi_add_handle(transfer->multi, easy);
    transfer->response = (holm_response){0};
    transfer->position = first;
    transfer->is_paused = transfer->has_ended = false;
    transfer->message[0] = '\0';
    return !failed || FAIL(error, HOLM_ERROR_NETWORK, "libcurl refused to make the request");
}

void holm_drop_request(holm_transfer *transfer) {
    if (!transfer->easy)
        return;
    transfer->curl.curl_multi_remove_handle(transfer->multi, transfer->easy);
    transfer->curl.curl_easy_cleanup(transfer->easy);
    transfer->easy = NULL;
}

void holm_pump_transfer(holm_transfer *transfer, int milliseconds) {
    const holm_curl *curl = &transfer->curl;
    int count;
    if (transfer->is_paused) {
        transfer->is_paused = false;
        curl->curl_easy_pause(transfer->easy, CURLPAUSE_CONT);
        return;
    }
    curl->curl_multi_poll(transfer->multi, NULL, 0, milliseconds, NULL);
    curl->curl_multi_perform(transfer->multi, &count);
    const CURLMsg *news = curl->curl_multi_info_read(transfer->multi, &count);
    if (!news)
        return;
    transfer->has_ended = true;
    transfer->result = news->data.result;
    if (!transfer->response.status && transfer->result == CURLE_OK)
        read_headers(transfer);
}
