// The peer codecs, each with its default settings for lossless work.
#include "bench.h"

#include <Lerc_c_api.h>
#include <jxl/decode_cxx.h>
#include <jxl/encode_cxx.h>
#include <png.h>

#include <cstring>

namespace {

void require(bool ok, const char *step) {
    if (!ok)
        give_up(std::string(step) + " failed");
}

png_bytep row_of(const Image &image, int row) {
    return png_bytep(&image.values[size_t(row) * size_t(image.columns)]);
}

Bytes encode_png(const Image &image) {
    Bytes file, narrow(size_t(image.columns));
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    auto append = [](png_structp self, png_bytep bytes, size_t size) {
        auto *out = static_cast<Bytes *>(png_get_io_ptr(self));
        out->insert(out->end(), bytes, bytes + size);
    };
    png_set_write_fn(png, &file, append, [](png_structp) {});
    png_set_IHDR(png, info, uint32_t(image.columns), uint32_t(image.rows), image.bits,
                 PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    png_write_info(png, info);
    png_set_swap(png);
    for (int row = 0; row < image.rows; row++) {
        if (image.bits == 8)
            std::copy_n(image.values.begin() + ptrdiff_t(row) * image.columns, image.columns,
                        narrow.begin());
        png_write_row(png, image.bits == 8 ? narrow.data() : row_of(image, row));
    }
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

void decode_png(const Bytes &file, Image &image) {
    Bytes narrow(size_t(image.columns));
    const uint8_t *next = file.data();
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, static_cast<void *>(&next),
                    [](png_structp self, png_bytep bytes, size_t size) {
                        auto *from = static_cast<const uint8_t **>(png_get_io_ptr(self));
                        std::memcpy(bytes, *from, size);
                        *from += size;
                    });
    png_read_info(png, info);
    png_set_swap(png);
    for (int row = 0; row < image.rows; row++) {
        png_read_row(png, image.bits == 8 ? narrow.data() : row_of(image, row), nullptr);
        if (image.bits == 8)
            std::copy(narrow.begin(), narrow.end(),
                      image.values.begin() + ptrdiff_t(row) * image.columns);
    }
    png_read_end(png, nullptr);
    png_destroy_read_struct(&png, &info, nullptr);
}

constexpr unsigned LERC_UINT16 = 3;

Bytes encode_lerc(const Image &image) {
    Bytes file(image.values.size() * 2 + 65536);
    unsigned size = 0;
    require(!lerc_encode(image.values.data(), LERC_UINT16, 1, image.columns, image.rows, 1, 0,
                         nullptr, 0, file.data(), unsigned(file.size()), &size),
            "lerc_encode");
    file.resize(size);
    return file;
}

void decode_lerc(const Bytes &file, Image &image) {
    require(!lerc_decode(file.data(), unsigned(file.size()), 0, nullptr, 1, image.columns,
                         image.rows, 1, LERC_UINT16, image.values.data()),
            "lerc_decode");
}

JxlPixelFormat jxl_format(const Image &image) {
    return {1, image.bits == 8 ? JXL_TYPE_UINT8 : JXL_TYPE_UINT16, JXL_NATIVE_ENDIAN, 0};
}

Bytes encode_jxl(const Image &image) {
    JxlEncoderPtr encoder = JxlEncoderMake(nullptr);
    JxlBasicInfo info;
    JxlEncoderInitBasicInfo(&info);
    info.xsize = uint32_t(image.columns);
    info.ysize = uint32_t(image.rows);
    info.bits_per_sample = uint32_t(image.bits);
    info.num_color_channels = 1;
    info.uses_original_profile = JXL_TRUE;
    JxlColorEncoding grey;
    JxlColorEncodingSetToSRGB(&grey, JXL_TRUE);
    require(!JxlEncoderSetBasicInfo(encoder.get(), &info) &&
                !JxlEncoderSetColorEncoding(encoder.get(), &grey),
            "JxlEncoderSetBasicInfo");
    JxlEncoderFrameSettings *settings = JxlEncoderFrameSettingsCreate(encoder.get(), nullptr);
    JxlEncoderSetFrameLossless(settings, JXL_TRUE);
    JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT, 7);
    JxlPixelFormat format = jxl_format(image);
    Bytes narrow(image.values.begin(), image.bits == 8 ? image.values.end() : image.values.begin());
    require(!JxlEncoderAddImageFrame(settings, &format,
                                     image.bits == 8 ? narrow.data() : row_of(image, 0),
                                     image.values.size() * size_t(image.bits / 8)),
            "JxlEncoderAddImageFrame");
    JxlEncoderCloseInput(encoder.get());
    Bytes file(image.values.size() * 3 + 65536);
    uint8_t *next = file.data();
    size_t room = file.size();
    require(!JxlEncoderProcessOutput(encoder.get(), &next, &room), "JxlEncoderProcessOutput");
    file.resize(file.size() - room);
    return file;
}

void decode_jxl(const Bytes &file, Image &image) {
    JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
    JxlDecoderSubscribeEvents(decoder.get(), JXL_DEC_FULL_IMAGE);
    JxlDecoderSetInput(decoder.get(), file.data(), file.size());
    require(JxlDecoderProcessInput(decoder.get()) == JXL_DEC_NEED_IMAGE_OUT_BUFFER,
            "reading the JPEG XL header");
    JxlPixelFormat format = jxl_format(image);
    Bytes narrow(image.bits == 8 ? image.values.size() : 0);
    JxlDecoderSetImageOutBuffer(decoder.get(), &format,
                                image.bits == 8 ? narrow.data() : row_of(image, 0),
                                image.values.size() * size_t(image.bits / 8));
    require(JxlDecoderProcessInput(decoder.get()) == JXL_DEC_FULL_IMAGE, "decoding JPEG XL");
    std::copy(narrow.begin(), narrow.end(), image.values.begin());
}

} // namespace

std::vector<Codec> peer_codecs() {
    uint32_t version = JxlEncoderVersion();
    std::string jxl = "JPEG XL " + std::to_string(version / 1000000) + "." +
                      std::to_string(version / 1000 % 1000);
    return {{"libpng", encode_png, decode_png},
            {"LERC", encode_lerc, decode_lerc},
            {jxl, encode_jxl, decode_jxl}};
}
