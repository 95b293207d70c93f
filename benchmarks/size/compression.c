/* An LZ77 compressor with a bit stream, its decompressor, and a CRC. */
#include "common.h"

typedef struct {
    uint8_t* bytes;
    uint32_t size, pending;
    int pending_count;
} stream;

API void put_bits(stream* out, uint32_t bits, int count) {
    out->pending |= bits << out->pending_count;
    for (out->pending_count += count; out->pending_count >= 8; out->pending_count -= 8) {
        out->bytes[out->size++] = (uint8_t)out->pending;
        out->pending >>= 8;
    }
}

API uint32_t get_bits(stream* in, int count) {
    for (; in->pending_count < count; in->pending_count += 8)
        in->pending |= (uint32_t)in->bytes[in->size++] << in->pending_count;
    uint32_t bits = in->pending & ((1u << count) - 1);
    in->pending >>= count;
    in->pending_count -= count;
    return bits;
}

static uint16_t heads[256], earlier[2048];

API int longest_match(const uint8_t* text, int at, int size, int* distance) {
    int best = 0, hash = (text[at] * 33 + text[at + 1]) & 255;
    earlier[at] = heads[hash];
    heads[hash] = (uint16_t)(at + 1);
    for (int from = earlier[at], tries = 16; from && tries--; from = earlier[from - 1]) {
        int length = 0;
        while (length < 18 && at + length < size && text[from - 1 + length] == text[at + length])
            length++;
        if (length > best) {
            best = length;
            *distance = at - from + 1;
        }
    }
    return best;
}

API uint32_t compress(const uint8_t* text, int size, uint8_t* packed) {
    stream out = {packed, 0, 0, 0};
    for (int at = 0; at < size;) {
        int distance = 0, length = at + 1 < size ? longest_match(text, at, size, &distance) : 0;
        if (length >= 3) {
            put_bits(&out, 1 | (uint32_t)(length - 3) << 1, 5);
            put_bits(&out, (uint32_t)distance, 11);
            at += length;
        } else {
            put_bits(&out, (uint32_t)text[at++] << 1, 9);
        }
    }
    put_bits(&out, 0, 7);
    return out.size;
}

API void expand(uint8_t* packed, uint8_t* text, int size) {
    stream in = {packed, 0, 0, 0};
    for (uint8_t* end = text + size; text < end;) {
        if (get_bits(&in, 1)) {
            uint32_t length = get_bits(&in, 4) + 3;
            for (const uint8_t* from = text - get_bits(&in, 11); length--;) *text++ = *from++;
        } else {
            *text++ = (uint8_t)get_bits(&in, 8);
        }
    }
}

API uint32_t crc32(const uint8_t* bytes, size_t size) {
    uint32_t crc = ~0u;
    while (size--) {
        crc ^= *bytes++;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
    }
    return ~crc;
}

static uint8_t text[2000], packed[2400], copy[2000];

uint32_t run(uint32_t seed) {
    for (int i = 0; i < 2000; i++) text[i] = (uint8_t)('a' + next_random(&seed) % 4);
    uint32_t size = compress(text, 2000, packed);
    expand(packed, copy, 2000);
    return mix(crc32(packed, size), crc32(copy, 2000) == crc32(text, 2000));
}
