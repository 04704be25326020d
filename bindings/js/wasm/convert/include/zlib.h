/* Stands in for zlib's header in WebAssembly, where an npm package inflates
 * (src/convert/codecs.ts). It has what libgait-io uses: one call that inflates a whole stream to
 * fill a buffer. */
#ifndef GAIT_JS_ZLIB_H
#define GAIT_JS_ZLIB_H

enum { Z_OK = 0, Z_STREAM_END = 1, Z_FINISH = 4, Z_DATA_ERROR = -3, Z_MEM_ERROR = -4 };

typedef struct z_stream {
    const unsigned char *next_in;
    unsigned char *next_out;
    unsigned avail_in, avail_out;
    void *(*zalloc)(void *opaque, unsigned count, unsigned size);
    void (*zfree)(void *opaque, void *block);
    void *opaque;
} z_stream;

/* Returns 0, or another number if the stream is damaged or has another length. */
__attribute__((import_module("codecs"), import_name("inflate"))) int
host_inflate(const unsigned char *from, unsigned size, unsigned char *to, unsigned length);

static inline int inflateInit(z_stream *stream) {
    (void)stream;
    return Z_OK;
}

static inline int inflate(z_stream *stream, int flush) {
    (void)flush;
    if (host_inflate(stream->next_in, stream->avail_in, stream->next_out, stream->avail_out) != 0)
        return Z_DATA_ERROR;
    stream->avail_out = 0;
    return Z_STREAM_END;
}

static inline int inflateEnd(z_stream *stream) {
    (void)stream;
    return Z_OK;
}

#endif
