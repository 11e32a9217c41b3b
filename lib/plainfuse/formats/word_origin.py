"""A custom property that says which file a reviewed one was made from. Word and LibreOffice keep it."""

from hashlib import sha256

from lxml import etree

from plainfuse.formats.word_package import Package, Xml

_NAME = "plainfuse source"
_CUSTOM = "http://schemas.openxmlformats.org/officeDocument/2006/custom-properties"
_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/docPropsVTypes}lpwstr"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.custom-properties+xml"
_USER_DEFINED = "{D5CDD505-2E9C-101B-9397-08002B2CF9AE}"  # the format id of all custom properties


def fingerprint(original: bytes) -> str:
    """The SHA-256 of the file, in hexadecimal."""
    return sha256(original).hexdigest()


def origin(reviewed: bytes) -> str | None:
    """The fingerprint of the file that this one was exported from, unless the property has been removed."""
    package = Package(reviewed)
    name = package.related("", "custom-properties")
    return next((entry.findtext(_TEXT) for entry in (package.tree(name) if name else ()) if _is_ours(entry)), None)


def stamp(package: Package, original: bytes) -> None:
    empty = f'<Properties xmlns="{_CUSTOM}"/>'
    properties = package.part_to_change("", "custom-properties", "docProps/custom.xml", _CONTENT_TYPE, empty)
    properties[:] = [entry for entry in properties if not _is_ours(entry)]
    used = {entry.get("pid") for entry in properties}
    number = next(str(number) for number in range(2, len(used) + 3) if str(number) not in used)  # 0 and 1 are reserved
    entry = etree.SubElement(properties, f"{{{_CUSTOM}}}property", fmtid=_USER_DEFINED, pid=number, name=_NAME)
    etree.SubElement(entry, _TEXT, nsmap={"vt": etree.QName(_TEXT).namespace}).text = fingerprint(original)


def _is_ours(entry: Xml) -> bool:
    return entry.get("name") == _NAME
