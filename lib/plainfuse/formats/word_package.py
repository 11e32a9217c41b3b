"""A Word file as a zip of parts. A part that is not changed is written back byte for byte."""

import posixpath
import zlib
from io import BytesIO
from typing import TypeAlias
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from plainfuse.errors import InputError

MOST_BYTES = 200_000_000  # of all parts, unpacked
MOST_XML_BYTES = 50_000_000  # of one part that is parsed; its tree takes about ten times as much memory
MOST_PARTS = 10_000

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
Xml: TypeAlias = etree._Element

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_CONTENT_TYPES = "{http://schemas.openxmlformats.org/package/2006/content-types}"
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")  # an old .doc, or the wrapping of an encrypted .docx


class Package:
    def __init__(self, content: bytes) -> None:
        self._parts = _unpacked(content)
        self._trees: dict[str, Xml] = {}
        self._changed: set[str] = set()
        main = self.related("", "officeDocument")
        if main is None or (body := self.tree(main).find(W + "body")) is None:
            raise InputError("it holds no Word document; if it is Strict Open XML, save it as an ordinary .docx")
        self.main, self.body = main, body

    def check_parts(self, *kinds: str) -> None:
        """Parses the parts that an edit will need, so that damage shows when the file is read."""
        names = [self.related("", "custom-properties"), *(self.related(self.main, kind) for kind in kinds)]
        for name in filter(None, ["[Content_Types].xml", *names]):
            self.tree(name)

    def tree(self, name: str) -> Xml:
        if name not in self._trees:
            self._trees[name] = _parsed(name, self._parts)
        return self._trees[name]

    def tree_to_change(self, name: str) -> Xml:
        self._changed.add(name)
        return self.tree(name)

    def related(self, owner: str, kind: str) -> str | None:
        """The name of the owner's part of this kind, such as "styles". The package itself is the owner ""."""
        if _links_of(owner) in self._parts:
            for link in self.tree(_links_of(owner)):
                if link.get("Type") == _OFFICE + kind:
                    name = posixpath.join("/", posixpath.dirname(owner), link.get("Target", ""))
                    return posixpath.normpath(name).lstrip("/")
        return None

    def part_to_change(self, owner: str, kind: str, name: str, content_type: str, empty: str) -> Xml:
        """The owner's part of this kind. If it has none, `empty` is added under that name."""
        if existing := self.related(owner, kind):
            return self.tree_to_change(existing)
        self._parts[name] = empty.encode()
        self._parts.setdefault(_links_of(owner), f'<Relationships xmlns="{_RELATIONSHIPS}"/>'.encode())
        link = {"Id": f"plainfuse-{kind}", "Type": _OFFICE + kind}
        link["Target"] = posixpath.relpath("/" + name, "/" + posixpath.dirname(owner))
        etree.SubElement(self.tree_to_change(_links_of(owner)), f"{{{_RELATIONSHIPS}}}Relationship", link)
        types = self.tree_to_change("[Content_Types].xml")
        if all(entry.get("PartName") != "/" + name for entry in types):
            etree.SubElement(types, _CONTENT_TYPES + "Override", PartName="/" + name, ContentType=content_type)
        return self.tree_to_change(name)

    def saved(self) -> bytes:
        file = BytesIO()
        with ZipFile(file, "w") as archive:
            for name, content in self._parts.items():
                if name in self._changed:
                    content = etree.tostring(self._trees[name], xml_declaration=True, encoding="UTF-8", standalone=True)
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated, so equal edits give equal bytes
        return file.getvalue()


def _links_of(owner: str) -> str:
    return posixpath.join(posixpath.dirname(owner), "_rels", posixpath.basename(owner) + ".rels")


def _unpacked(content: bytes) -> dict[str, bytes]:
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError("it is encrypted; save a copy with no password")
        raise InputError("it is encrypted, or in Word's old .doc format; save it as a .docx with no password")
    try:
        with ZipFile(BytesIO(content)) as archive:
            _check_limits(archive.infolist())
            parts = {}
            for entry in archive.infolist():
                with archive.open(entry) as part:
                    parts[entry.filename] = part.read(entry.file_size)  # no more than it claims, whatever it holds
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError) as error:
        raise InputError(f"it is damaged, or no Word file: {error}") from error
    if "[Content_Types].xml" not in parts:
        raise InputError("it is a zip, but no Word file")
    return parts


def _check_limits(entries: list[ZipInfo]) -> None:
    if len(entries) > MOST_PARTS:
        raise InputError(f"it has {len(entries):,} parts, and the limit is {MOST_PARTS:,}")
    if (size := sum(entry.file_size for entry in entries)) > MOST_BYTES:
        raise InputError(f"it unpacks to {size:,} bytes, and the limit is {MOST_BYTES:,}")
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError("it is encrypted; save a copy with no password")
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise InputError("it is damaged: it is compressed in a way that Word does not use")


def _parsed(name: str, parts: dict[str, bytes]) -> Xml:
    if name not in parts:
        raise InputError(f"it is damaged: {name} is missing")
    if len(parts[name]) > MOST_XML_BYTES:
        raise InputError(f"its {name} unpacks to {len(parts[name]):,} bytes, and the limit is {MOST_XML_BYTES:,}")
    try:
        root = etree.fromstring(parts[name], etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is damaged: {name}: {error.msg}") from error
    if root.getroottree().docinfo.doctype:
        raise InputError(f"it is damaged: {name} has a DTD, which Word does not allow")
    return root
