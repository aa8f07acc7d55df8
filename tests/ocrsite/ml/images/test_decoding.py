import io
import struct
import zipfile
import zlib
from contextlib import suppress

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from ocrsite.ml.errors import InputError
from ocrsite.ml.images.decoding import decode, without_metadata
from tests.photos import saved, with_place

PICTURE = np.kron([[20, 90, 160], [230, 200, 50]], np.ones((16, 16))).astype(np.uint8)
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF")


def assert_shows(pixels, expected=PICTURE):
    assert pixels.shape == expected.shape
    assert np.abs(pixels.astype(int) - expected).mean() < 4


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_pixels(kind):
    assert_shows(decode(saved(PICTURE, kind), grey=True))


@pytest.mark.parametrize(
    ("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "PNG"), ("RGBA", "PNG")]
)
def test_every_colour_mode_gives_the_same_pixels(mode, kind):
    assert_shows(decode(saved(Image.fromarray(PICTURE).convert(mode), kind), grey=True))


@pytest.mark.parametrize("white", [255, 4095, 65535])
@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_deep_grey_is_scaled_and_not_clipped(white, kind):
    assert_shows(decode(saved((PICTURE * (white / 255)).astype(np.uint16), kind)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_comes_out_upright(orientation, kind):
    stored = [
        *(PICTURE, PICTURE[:, ::-1], PICTURE[::-1, ::-1], PICTURE[::-1]),
        *(PICTURE.T, np.rot90(PICTURE), PICTURE[::-1, ::-1].T, np.rot90(PICTURE, -1)),
    ][orientation - 1]
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(stored, kind, exif=exif)
    assert_shows(decode(content, grey=True))
    assert_shows(decode(content, grey=True, most_side_px=24), PICTURE[::2, ::2])


@pytest.mark.parametrize("shade", [0, 255])
def test_strokes_on_nothing_show_in_any_shade(shade):
    layer = np.full((20, 20, 2), (shade, 0), np.uint8)
    layer[4:16, 9:11, 1] = 255
    pixels = decode(saved(layer, "PNG"))
    assert (pixels[10, 10], pixels[0, 0]) == (shade, 255 - shade)


def test_a_stored_photo_does_not_tell_its_place():
    photo = with_place(np.tile(PICTURE, (20, 20)))
    assert b"Somewhere private" in photo
    stored, _ = without_metadata(photo)
    assert b"Somewhere private" not in stored
    assert not Image.open(io.BytesIO(stored)).getexif()


def test_a_huge_image_is_refused_from_its_header():
    content = saved(PICTURE, "PNG")
    header = b"IHDR" + struct.pack(">II", 16_000, 16_000) + content[24:29]
    huge = content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]
    with pytest.raises(InputError, match="250 megapixels"):
        decode(huge)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"%PDF-1.7", "not a JPEG"), (saved(PICTURE)[:-40], "cut short")],
    ids=["empty", "foreign", "truncated"],
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        decode(content)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.sampled_from(FORMATS), st.integers(0, 200), st.binary(min_size=1, max_size=2))
def test_a_damaged_file_gives_pixels_or_a_message(kind, place, damage):
    content = saved(PICTURE, kind)
    with suppress(InputError):
        pixels = decode(content[:place] + damage + content[place + len(damage) :], most_side_px=64)
        assert pixels.dtype == np.uint8


def test_pngsuite_agrees_with_another_decoder(real_data):
    with zipfile.ZipFile(real_data / "pngsuite.zip") as suite:
        files = {name: suite.read(name) for name in suite.namelist() if name.endswith(".png")}
    assert len(files) == 161
    for name, content in files.items():
        ours = np.atleast_3d(decode(content)).astype(int)
        theirs = np.atleast_3d(cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED))
        theirs = theirs * (255 / np.iinfo(theirs.dtype).max)
        has_key = b"tRNS" in content and theirs.shape[2] < 4
        opaque = theirs[..., 3] == 255 if theirs.shape[2] == 4 else theirs[..., 0] >= 0
        wrong = np.abs(ours - theirs[..., :3][..., ::-1]).max(axis=2) > 1.01
        # OpenCV ignores a grey image's transparent shade.
        assert len(np.unique(theirs[wrong & opaque], axis=0)) <= has_key, name


def test_real_photos_in_every_orientation_come_out_alike(real_data):
    with zipfile.ZipFile(real_data / "exif-orientation.zip") as photos:
        for scene, shape in (("Landscape", (300, 450, 3)), ("Portrait", (450, 300, 3))):
            upright = [decode(photos.read(n)) for n in sorted(photos.namelist()) if scene in n]
            assert [each.shape for each in upright] == [shape] * 9
            assert np.abs(np.array(upright, int) - upright[1]).mean(axis=(1, 2, 3)).max() < 6
