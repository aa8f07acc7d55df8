"""How much one import may hold. Each limit is checked before the memory or disk is spent."""

from ocrsite.ml.errors import InputError

GIB = 2**30

MOST_FILES = 1_000_000
DIRECTORY_BYTES_PER_FILE = 200
MOST_UNPACKED_BYTES = 16 * GIB
MOST_PACKING_RATIO = 200
MOST_ARCHIVE_DEPTH = 4
MOST_IMAGE_FILE_BYTES = 128 * 2**20
MOST_ARRAY_BYTES = 4 * GIB
MOST_ROWS = 5_000_000
MOST_PIXELS = 2_000_000_000
MOST_CLASSES = 10_000
MOST_CLASS_NAME_LENGTH = 100
LEAST_SIDE_PX = 4
MOST_SIDE_PX = 128


class LimitError(InputError):
    """The data as a whole is too large, so skipping one file would not help."""


def require_files(files: int) -> None:
    if files > MOST_FILES:
        raise LimitError(f"The data is over the limit of {MOST_FILES:,} files.")


def require_unpacked_bytes(size: int, packed_size: int) -> None:
    """The ratio stops a small file early that would fill the disk, and spares all real data."""
    if size > MOST_UNPACKED_BYTES:
        most = MOST_UNPACKED_BYTES // GIB
        raise LimitError(f"Unpacked, the data is over the limit of {most} GiB.")
    if size > max(GIB // 2, MOST_PACKING_RATIO * packed_size):
        raise LimitError(
            f"Unpacked, the data is over the limit of {MOST_PACKING_RATIO} times its packed size."
        )


def require_array_bytes(size: int) -> None:
    if size > MOST_ARRAY_BYTES:
        raise LimitError(f"An array is over the limit of {MOST_ARRAY_BYTES // GIB} GiB.")


def require_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise LimitError(f"The data is over the limit of {MOST_ROWS:,} images.")


def require_pixels(images: int, height: int, width: int) -> None:
    require_rows(images)
    if images * height * width > MOST_PIXELS:
        raise LimitError(
            f"{images:,} images of {width}×{height} are over the limit of {MOST_PIXELS:,} pixels "
            f"in all. Choose a smaller size."
        )
