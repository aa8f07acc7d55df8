"""Users' text stays text in downloads and charts."""

import csv
import html
import io

from hypothesis import given
from hypothesis import strategies as st

from apps.common.downloads import Download, csv_bytes
from apps.common.templatetags.ui import chart
from ocrsite.figures.base import plain

texts = st.text(st.sampled_from('=+-@\t\r\n",;<>/\\%{}&.ab猫 '))


@given(texts)
def test_a_cell_comes_back_whole_and_is_no_formula(text):
    table = csv_bytes(["name", "number"], [[text, -1]]).decode("utf-8-sig")
    _, (cell, number) = csv.reader(io.StringIO(table, newline=""))
    assert cell in (text, f"'{text}")
    assert not cell.startswith(tuple("=+-@"))
    assert number == "-1"


@given(texts)
def test_a_download_is_named_by_one_plain_file_name(text):
    name = Download(b"", text, ".csv").filename
    assert name[0] not in ".-"
    assert not set(name) & set('/\\"\r\n;<>')


@given(texts)
def test_plotly_gets_no_markup_and_shows_what_was_typed(text):
    assert "<" not in plain(text)
    assert "%{" not in plain(text)
    assert html.unescape(plain(text)) == text


def test_a_figure_cannot_end_its_own_script():
    assert chart({"data": [{"name": "</script>"}]}, "</script>").count("</script>") == 1
