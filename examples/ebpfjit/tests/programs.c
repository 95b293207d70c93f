/* Programs for Clang to compile to eBPF, and for the host. Each build names one as PROGRAM. */
typedef unsigned char u8;
typedef unsigned int u32;
typedef unsigned long long u64;

#define LOCAL static __attribute__((noinline, unused))
#define INLINE static __attribute__((always_inline, unused))

INLINE u64 checksum(u8* bytes, u64 size) {
    u32 crc = ~0U;
    u64 hash = 0xcbf29ce484222325;
    for (u64 i = 0; i < size; ++i) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        hash = (hash ^ bytes[i]) * 0x100000001b3;
    }
    return __builtin_bswap64(hash) ^ __builtin_bswap32(crc) ^ __builtin_bswap16((short)hash);
}

INLINE u64 sort(u8* bytes, u64 size) {
    short items[64];
    u64 hash = 0;
    for (u64 i = 0; i < size && i < 64; ++i) {
        short next = (short)((signed char)bytes[i] * 129);
        u64 at = i;
        for (; at > 0 && items[at - 1] > next; --at) items[at] = items[at - 1];
        items[at] = next;
    }
    for (u64 i = 0; i < size && i < 64; ++i) hash = hash * 31 + (u64)(long long)items[i];
    return hash;
}

LOCAL u64 divisor(u64 a, u64 b) { return b == 0 ? a : divisor(b, a % b) + a / b; }
LOCAL u64 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
LOCAL void fill(u64* to, u64 a, u64 b, u64 c, u64 d) { *to = a ^ b << 8 ^ c << 16 ^ d << 40; }

INLINE u64 calls(u8* bytes, u64 size) {
    u64 filled;
    fill(&filled, bytes[0], bytes[1], bytes[2], size);
    return divisor(filled * 0x9e3779b97f4a7c15, filled) + fibonacci(bytes[3] % 20);
}

INLINE u64 counters(u8* bytes, u64 size) {
    u64* counter = (u64*)bytes;
    u64 sum = 0;
    for (u64 i = 8; i < size; ++i) {
        switch (bytes[i] % 5) {
        case 0: sum += __sync_fetch_and_add(counter, i << 33); break;
        case 1: sum += __sync_fetch_and_xor(counter, sum); break;
        case 2: sum += __sync_lock_test_and_set(counter, ~sum); break;
        case 3: sum += __sync_val_compare_and_swap(counter, *counter + i % 2, i); break;
        default: __sync_fetch_and_add(counter, 7);
        }
    }
    return sum + *counter;
}

u64 entry(u8* bytes, u64 size) { return PROGRAM(bytes, size); }
