import gzip
import io
import sys
import time

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from dravlid.dialogue import sources
from dravlid.errors import DravlidError

HTML = {"Content-Type": "text/html"}


def read(name, content):
    return next(sources.read_files([sources.load_file(name, len(content), lambda: content)]))


def fetch(*urls):
    return list(sources.read_urls({"source": url} for url in urls))


def page(text):
    menu = "<nav><a href='/'>Home</a><a href='/s'>Subscribe</a></nav><script>track()</script>"
    return f"<html><body>{menu}<article><p>{text}</p></article><footer>Copyright</footer></body></html>"


def pdf(text):
    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, stream, file = PdfWriter(), DecodedStreamObject(), io.BytesIO()
    stream.set_data(f"BT /F 10 Tf ({text}) Tj ET".encode())
    font = dictionary(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    writer.add_blank_page(600, 800).update(
        dictionary(Resources=dictionary(Font=dictionary(F=font)), Contents=stream)
    )
    writer.write(file)
    return file.getvalue()


def test_html_pdf_and_text_give_the_same_text_without_boilerplate(scripted):
    text = scripted.article("bridge")
    windows = text.replace(". ", ".\0\r\n\r\n").encode("utf-8-sig")
    files = {"a.html": page(text).encode(), "a.PDF": pdf(text), "a.txt": windows}
    assert [read(*file)["text"] for file in files.items()] == [text] * 3


def test_a_hundred_words_are_enough_and_ninety_nine_are_not():
    assert read("a.txt", b"word " * 100)["text"]
    assert read("a.txt", b"word - " * 99)["reason"] == "99 words, under 100"


def test_only_the_start_of_a_long_document_is_kept_and_contacts_are_masked():
    text = read("a.txt", b"ravi@example.com 9876543210 " + b"word " * 9000)["text"]
    assert text.startswith("[email] [phone] word")
    assert len(text.split()) == sources.MAX_WORDS


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", b"%PDF-1.4 cut short", "failed to load"),
        ("a.html", b"", "0 words"),
        ("a.txt", ("word " * 200).encode("utf-16"), "not UTF-8"),
        ("a.txt", ("word " * 200).encode("utf-16-le"), "not UTF-8"),
        ("a.docx", b"PK", "not an HTML, PDF or text document"),
        ("links.txt", b"http://news.example/a\n" * 200, "0 words"),
    ],
)
def test_an_unusable_file_is_rejected_with_its_reason(name, content, reason):
    assert reason in read(name, content)["reason"]


def test_a_missing_parser_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "trafilatura", None)
    with pytest.raises(DravlidError, match="'dialogue' extra"):
        read("a.html", b"<p>word</p>")


def test_pages_are_fetched_and_failures_stop_nothing(server, scripted):
    text = scripted.article("café")
    server.pages = {
        "/a": (200, {"Content-Type": "text/html; charset=latin-1"}, page(text).encode("latin-1")),
        "/moved": (302, {"Location": "/a"}, b""),
        "/loop": (302, {"Location": "/loop"}, b""),
        "/picture": (200, {"Content-Type": "image/png"}, b"png"),
    }
    rows = fetch("URL", *(server.url + path for path in ("/gone", "/loop", "/picture", "/moved")))
    assert [row.get("reason") or row["text"] for row in rows] == [
        "not an http or https URL",
        "HTTP 404",
        "more than 5 redirects",
        "not an HTML, PDF or text document",
        text,
    ]


def test_a_password_in_a_url_is_left_out_of_its_name(server):
    assert fetch(server.url.replace("//", "//me:secret@") + "/a")[0]["source"] == server.url + "/a"


def test_a_redirect_to_another_private_host_is_not_followed(server):
    server.pages = {"/a": (302, {"Location": f"http://localhost:{server.server_port}/inside"}, b"")}
    assert fetch(server.url + "/a")[0]["reason"] == "redirects to a private address"
    assert server.visits == ["/a"]


def test_a_page_past_the_size_limit_is_refused_even_if_it_travels_small(server):
    server.pages = {"/a": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(b" " * 21_000_000, 1))}
    assert fetch(server.url + "/a")[0]["reason"] == "larger than 20 MB"


def test_a_server_that_drips_for_ever_is_given_up(server, monkeypatch):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while True:
            handler.wfile.write(b"word ")
            time.sleep(0.01)

    monkeypatch.setattr(sources, "FETCH_SECONDS", 0.3)
    server.pages = {"/a": drip}
    assert fetch(server.url + "/a")[0]["reason"] == "not fetched in 0.3 s"
