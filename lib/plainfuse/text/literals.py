"""Stretches of a sentence that are not words, and must come through as they are."""

import re

# A link, an e-mail address, a telephone number, or code in backticks.
ADDRESS = re.compile(
    r"`[^`]+`|(?:https?://|www\.)[^\s<>\"]*[\w/]|(?<![\w.+-])[\w.+-]+@[\w.-]+\w"
    r"|(?<![\w.-])[\w.-]+\.(?:com|org|net|gov|edu|uk|info)\b(?:/[^\s<>\"]*[\w/])?|(?<!\d)[0+]\d[\d -]{6,14}\d"
)
# Markdown and HTML inside a sentence: links, images, footnote marks, emphasis, tags.
MARKUP = re.compile(
    r"!?\[[^\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\])|\[\^\w+\]|(?:\*+|~~|\b_+)\w[^*_~]*(?:\*+|~~|_+\b)|</?[a-z][^<>\n]*>"
)
