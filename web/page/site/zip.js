// Packs files into a ZIP archive, uncompressed.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) {
        crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return crc;
});

const [VERSION, ZIP64_VERSION, UTF8_NAMES] = [20, 45, 1 << 11];
/** This count in the end record means that the real count is in the ZIP64 record. */
const MANY = 0xffff;

/** @type {(bytes: Uint8Array) => number} */
function crc32(bytes) {
    return ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), ~0) >>> 0;
}

/**
 * Encodes numbers as little-endian bytes. `sizes` gives the length of each.
 * @type {(sizes: number[], values: number[]) => number[]}
 */
function pack(sizes, values) {
    return sizes.flatMap((size, i) => Array.from({ length: size }, (_, at) => Math.floor(values[i] / 256 ** at) % 256));
}

/**
 * The time and the date in MS-DOS's format, which ZIP uses.
 * @type {(now: Date) => number[]}
 */
function dosTime(now) {
    return [
        (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1),
        ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate(),
    ];
}

/** @type {(count: number, size: number, offset: number) => number[]} */
function endOfDirectory(count, size, offset) {
    const shortCount = Math.min(count, MANY);
    const end = pack([4, 4, 2, 2, 4, 4, 2], [0x06054b50, 0, shortCount, shortCount, size, offset, 0]);
    if (count < MANY) {
        return end;
    }
    const record = [0x06064b50, 44, ZIP64_VERSION, ZIP64_VERSION, 0, count, count, size, offset];
    const locator = [0x07064b50, 0, offset + size, 1];
    return [...pack([4, 8, 2, 2, 8, 8, 8, 8, 8], record), ...pack([4, 4, 8, 4], locator), ...end];
}

/**
 * @param {{ name: string, bytes: Uint8Array }[]} files Less than 4 GB in all, as the page cannot hold more.
 * @returns {Uint8Array[]} The archive, in parts.
 */
export function zip(files) {
    const [parts, directory, time] = [[], [], dosTime(new Date())];
    let [offset, directorySize] = [0, 0];
    for (const { name, bytes } of files) {
        const text = new TextEncoder().encode(name);
        const facts = pack(
            [2, 2, 2, 2, 2, 4, 4, 4, 2, 2],
            [VERSION, UTF8_NAMES, 0, ...time, crc32(bytes), bytes.length, bytes.length, text.length, 0],
        );
        const header = Uint8Array.from([...pack([4], [0x04034b50]), ...facts, ...text]);
        const place = pack([10, 4], [0, offset]);
        const entry = Uint8Array.from([...pack([4, 2], [0x02014b50, VERSION]), ...facts, ...place, ...text]);
        parts.push(header, bytes);
        directory.push(entry);
        offset += header.length + bytes.length;
        directorySize += entry.length;
    }
    return [...parts, ...directory, Uint8Array.from(endOfDirectory(files.length, directorySize, offset))];
}
