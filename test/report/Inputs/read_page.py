"""Checks what must hold for every page, and prints its text, a line to a block."""
import html.parser
import re
import sys

INLINE = {"a", "b", "i", "small", "span", "td", "th", "text", "g", "svg", "path", "title"}
BLOCKS = {"html", "head", "meta", "style", "body", "header", "section", "h1", "h2", "h3", "p",
          "div", "figure", "ul", "li", "table", "tr", "details", "summary", "marker"}
END_IS_OPTIONAL = {"meta", "p", "tr", "td", "th"}
ATTRIBUTES = {"aria-hidden", "aria-label", "charset", "class", "content", "d", "href",
              "http-equiv", "id", "lang", "name", "overflow", "role", "style",
              "text-anchor", "title", "transform", "viewbox", "x", "y"}


class Page(html.parser.HTMLParser):
    def __init__(self):
        super().__init__()
        self.text = ""
        self.open = []
        self.ids = {""}
        self.links = set()
        self.look = None
        self.looks = {}

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        assert tag in INLINE | BLOCKS, tag
        assert set(attributes) <= ATTRIBUTES, attributes
        self.ids.add(attributes.get("id"))
        if "href" in attributes:
            self.links.add(attributes["href"].removeprefix("#"))
        if tag == "path" and self.open[-1] == "svg":
            self.read_path(attributes)
        self.text += "\n" if tag in BLOCKS else " "
        if tag not in END_IS_OPTIONAL:
            self.open.append(tag)

    def read_path(self, attributes):
        for number in re.split("[MLHVz ]+", attributes["d"].strip("Mz")):
            assert 0 <= float(number) <= 440, "outside of the chart"
        if self.open[-2] == "span":
            self.look = attributes["class"]
        elif attributes["class"].startswith(("dense", "sparse")):
            self.text += f" [{attributes['d'].count('M')} points]"

    def handle_endtag(self, tag):
        if tag not in END_IS_OPTIONAL:
            assert self.open.pop() == tag

    def handle_data(self, data):
        if self.look:
            assert self.looks.setdefault(data, self.look) == self.look, f"{data} changes colour"
            self.look = None
        if self.open[-1:] == ["style"]:
            assert not re.search(r"@import|url\((?!#)", data), "needs the network"
        else:
            self.text += data.replace("\n", " ").replace("\xa0", " ")


with open(sys.argv[1], encoding="utf-8") as file:
    source = file.read()
assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", source), "control character"
assert not re.search(r"\b(nan|inf)\b", source)
page = Page()
page.feed(source)
assert not page.open and page.links <= page.ids
assert len(set(page.looks.values())) == len(page.looks), "two variants look alike"
for line in page.text.split("\n"):
    if line.strip():
        sys.stdout.buffer.write(" ".join(line.split()).encode() + b"\n")
