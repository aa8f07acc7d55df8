// Many files as one tar, so that a whole folder goes in a single request and keeps its paths.
// The Blob only refers to the files: none is read until it is sent.

const BLOCK = 512;
const utf8 = new TextEncoder();

/** `entries` are [path, File] pairs. */
export function tar(entries) {
  const parts = [];
  for (const [path, file] of entries) {
    // GNU's long-name entry carries a path of any length, for the file that follows it.
    const name = utf8.encode(`${path}\0`);
    const before = new Uint8Array(2 * BLOCK + padded(name.length));
    before.set(header("L", name.length));
    before.set(name, BLOCK);
    before.set(header("0", file.size), before.length - BLOCK);
    parts.push(before, file, new Uint8Array(padded(file.size) - file.size));
  }
  return new Blob([...parts, new Uint8Array(2 * BLOCK)]);
}

const padded = (size) => Math.ceil(size / BLOCK) * BLOCK;

function header(type, size) {
  const block = new Uint8Array(BLOCK);
  const put = (offset, text) => utf8.encodeInto(text, block.subarray(offset));
  put(0, "file");
  put(124, size.toString(8).padStart(11, "0"));
  put(148, " ".repeat(8));
  put(156, type);
  put(257, "ustar  ");
  const checksum = block.reduce((sum, byte) => sum + byte);
  put(148, `${checksum.toString(8).padStart(6, "0")}\0`);
  return block;
}
