#include "mock_server.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

static void send_text(int client, const char *text) {
    send(client, text, strlen(text), MSG_NOSIGNAL);
}

static void send_body(mock_server *server, int client, const reply *how, const uint8_t *bytes,
                      size_t size) {
    char line[32];
    snprintf(line, sizeof line, "%zx\r\n", size);
    send_text(client, how->is_chunked ? line : "");
    bool is_cut = how->cut_after && how->cut_after < size;
    server->sent += is_cut ? how->cut_after : size;
    send(client, bytes, is_cut ? how->cut_after : size, MSG_NOSIGNAL);
    send_text(client, how->is_chunked && !is_cut ? "\r\n0\r\n\r\n" : "");
}

static void answer(mock_server *server, int client, const reply *how, const char *request) {
    const buffer *file = how->file ? how->file : server->file;
    const char *range = how->ignores_ranges ? NULL : strstr(request, "Range: bytes=");
    size_t first = 0, end = file->size;
    if (range) {
        char *rest;
        first = strtoul(range + strlen("Range: bytes="), &rest, 10);
        size_t last = strtoul(rest + 1, NULL, 10);
        end = rest[1] != '\r' && last < end ? last + 1 : end;
    }
    int status = how->status ? how->status : !range ? 200 : first < end ? 206 : 416;
    bool has_body = status == 200 || status == 206;
    char text[512];
    int used = sprintf(text, "HTTP/1.1 %d X\r\nConnection: close\r\n%s", status,
                       how->header ? how->header : "");
    if (status == 206)
        used += sprintf(text + used, "Content-Range: bytes %zu-%zu/%zu\r\n",
                        first + how->range_shift, end - 1, file->size);
    if (how->tag)
        used += sprintf(text + used, "ETag: %s\r\n", how->tag);
    else if (!how->has_no_tag)
        used += sprintf(text + used, "ETag: \"%p\"\r\n", (const void *)file);
    if (how->has_no_length)
        sprintf(text + used, "\r\n");
    else if (how->is_chunked)
        sprintf(text + used, "Transfer-Encoding: chunked\r\n\r\n");
    else
        sprintf(text + used, "Content-Length: %zu\r\n\r\n%s", has_body ? end - first : 4,
                has_body ? "" : "oops");
    send_text(client, text);
    if (has_body)
        send_body(server, client, how, file->bytes + first, end - first);
}

static void *serve(void *context) {
    mock_server *server = context;
    for (int client; (client = accept(server->listener, NULL, NULL)) >= 0; close(client)) {
        char request[2048] = "";
        for (size_t got = 0;
             !strstr(request, "\r\n\r\n") && recv(client, request + got, 1, 0) == 1;)
            got++;
        int number = server->requests++, last = server->reply_count ? server->reply_count - 1 : 0;
        const reply *how = &server->replies[number < last ? number : last];
        if (!how->stalls || how->cut_after)
            answer(server, client, how, request);
        while (how->stalls && recv(client, request, 1, 0) > 0) {
        }
    }
    return NULL;
}

void start_server(mock_server *server, const char *path) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    server->listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(server->listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(server->listener, 8), 0);
    assert_int_equal(getsockname(server->listener, (struct sockaddr *)&address, &size), 0);
    snprintf(server->url, sizeof server->url, "http://127.0.0.1:%d/%s", ntohs(address.sin_port),
             path);
    setenv("no_proxy", "*", true);
    assert_int_equal(pthread_create(&server->thread, NULL, serve, server), 0);
}

void stop_server(mock_server *server) {
    shutdown(server->listener, SHUT_RDWR);
    pthread_join(server->thread, NULL);
    close(server->listener);
}
