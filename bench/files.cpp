// The .holm file beside the image codecs.
#include "bench.h"

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <numeric>

#include <malloc.h>
#include <unistd.h>

namespace {

constexpr int PASSES = 7;
constexpr double SLOW = 1; // seconds; a codec that takes longer gets two passes

// The peers get the source's own numbers: whole metres or 8 bits, not Holm's finer steps.
Image to_image(const Scene &scene) {
    Image image{scene.columns, scene.rows, 16, scene.samples};
    int low = *std::min_element(image.values.begin(), image.values.end()), factor = 0;
    for (uint16_t value : image.values)
        factor = factor == 1 ? 1 : std::gcd(factor, value - low);
    for (uint16_t &value : image.values)
        value = factor > 1 ? uint16_t((value - low) / factor) : value;
    if (*std::max_element(image.values.begin(), image.values.end()) <= UINT8_MAX)
        image.bits = 8;
    return image;
}

Bytes save_holm(const Scene &scene) {
    Bytes file;
    auto append = [](void *context, const void *bytes, size_t size) {
        auto *out = static_cast<Bytes *>(context);
        auto *first = static_cast<const uint8_t *>(bytes);
        out->insert(out->end(), first, first + size);
        return true;
    };
    holm_writer writer{append, &file};
    holm_error error;
    if (!holm_save_writer(scene.terrain.get(), &writer, nullptr, &error))
        give_up(error.message);
    return file;
}

double bits_a_sample(const Bytes &file, const Scene &scene) {
    return 8.0 * double(file.size()) / double(scene.samples.size());
}

// Decoding is timed into memory that the process has used before. Loading starts as in a new
// process, and pays for the pages that it fills.
void keep_freed_memory() {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
}

void forget_freed_memory() {
    malloc_trim(0);
}

struct Result {
    Bytes file;
    BestTime encode, decode;
};

void time_holm(const Scene &scene, const holm_open_def &def, Result &result) {
    result.encode.time([&] { result.file = save_holm(scene); });
    Terrain opened(nullptr, holm_destroy);
    result.decode.time([&] {
        opened.reset(holm_open_memory(result.file.data(), result.file.size(), &def, nullptr));
    });
    if (!opened || holm_describe(opened.get()).hash != scene.info.hash)
        give_up("Holm did not give the terrain back");
}

Image blank_like(const Image &image) {
    return {image.columns, image.rows, image.bits, std::vector<uint16_t>(image.values.size())};
}

void time_peer(const Codec &codec, const Image &image, bool encode_again, Result &result) {
    if (encode_again)
        result.encode.time([&] { result.file = codec.encode(image); });
    Image decoded = blank_like(image);
    result.decode.time([&] { codec.decode(result.file, decoded); });
    if (decoded.values != image.values)
        give_up(codec.name + " did not give the image back");
}

struct TemporaryFile {
    TemporaryFile(const char *ending, const Bytes &bytes)
        : path(std::filesystem::temp_directory_path() /
               ("holm_bench_" + std::to_string(getpid()) + ending)) {
        std::ofstream(path, std::ios::binary)
            .write(reinterpret_cast<const char *>(bytes.data()), std::streamsize(bytes.size()));
    }
    ~TemporaryFile() {
        std::remove(path.c_str());
    }
    Bytes read() const {
        Bytes bytes(std::filesystem::file_size(path));
        std::ifstream(path, std::ios::binary)
            .read(reinterpret_cast<char *>(bytes.data()), std::streamsize(bytes.size()));
        return bytes;
    }
    std::string path;
};

// From a file in the system's cache to the first height.
void bench_loading(const Scene &scene, const holm_open_def &def, const Image &image,
                   const Bytes &holm, const Bytes &png) {
    TemporaryFile holm_file(".holm", holm), png_file(".png", png);
    std::vector<holm_point> middle = {scene.vertex(scene.columns / 2, scene.rows / 2)};
    BestTime ours, theirs;
    for (int pass = 0; pass < PASSES; pass++) {
        Terrain terrain(nullptr, holm_destroy);
        forget_freed_memory();
        ours.time([&] {
            terrain.reset(holm_open(holm_file.path.c_str(), &def, nullptr));
            holm_height(terrain.get(), middle[0].x, middle[0].z, &middle[0].y);
        });
        ContenderPtr bullet;
        forget_freed_memory();
        theirs.time([&] {
            Image decoded = blank_like(image);
            peer_codecs()[0].decode(png_file.read(), decoded);
            bullet = make_bullet(scene, decoded.values);
            bullet->heights(middle);
        });
    }
    std::printf("\nFile to first query: Holm %.2f ms, libpng plus Bullet %.2f ms: %.1fx\n",
                ours.seconds * 1e3, theirs.seconds * 1e3, theirs.seconds / ours.seconds);
}

} // namespace

void bench_files(const Scene &scene, const holm_host &host, bool with_peers) {
    const holm_open_def def{host, {}, nullptr, nullptr, false, {}};
    std::vector<Codec> codecs = with_peers ? peer_codecs() : std::vector<Codec>();
    Image image = to_image(scene);
    keep_freed_memory();
    Result holm;
    std::vector<Result> peers(codecs.size());
    for (int pass = 0; pass < PASSES; pass++) {
        time_holm(scene, def, holm);
        for (size_t i = 0; i < codecs.size(); i++) {
            if (pass < 2 || peers[i].decode.seconds < SLOW)
                time_peer(codecs[i], image, pass < 2 || peers[i].encode.seconds < SLOW, peers[i]);
        }
    }
    std::printf("\n## Files: %s\n\n| %-12s | bits a sample | encode ms | decode ms | Holm's size | "
                "Holm encodes | Holm decodes |\n",
                scene.name.c_str(), "");
    print_rule(7);
    auto print = [&](const std::string &name, const Result &result) {
        std::printf("| %-12s | %13.3f | %9.2f | %9.2f | %10.0f%% | %11.1fx | %11.1fx |\n",
                    name.c_str(), bits_a_sample(result.file, scene), result.encode.seconds * 1e3,
                    result.decode.seconds * 1e3,
                    100.0 * double(holm.file.size()) / double(result.file.size()),
                    result.encode.seconds / holm.encode.seconds,
                    result.decode.seconds / holm.decode.seconds);
    };
    print("Holm", holm);
    for (size_t i = 0; i < codecs.size(); i++)
        print(codecs[i].name, peers[i]);
    if (with_peers)
        bench_loading(scene, def, image, holm.file, peers[0].file);
    std::fflush(stdout);
}

// Holm's file holds the holes as well. The peers get the heights under them, and no mask.
void bench_sizes(const std::vector<std::string> &paths) {
    std::vector<Codec> codecs = peer_codecs();
    std::printf("\n## Bits a sample on real files\n\n| %-40s | %12s |", "", "Holm");
    for (const Codec &codec : codecs)
        std::printf(" %12s |", codec.name.c_str());
    std::printf("\n");
    print_rule(2 + codecs.size());
    for (const std::string &path : paths) {
        Scene scene = imported_scene(path, {});
        std::printf("| %-40s | %12.3f |", scene.name.c_str(),
                    bits_a_sample(save_holm(scene), scene));
        for (const Codec &codec : codecs)
            std::printf(" %12.3f |", bits_a_sample(codec.encode(to_image(scene)), scene));
        std::printf("\n");
    }
}
