"""What a site's generator replaces before any parser sees the page: Liquid, Jinja and Hugo tags, and their like."""

import re

_LONGEST = 5_000  # characters in a listing or a displayed formula; an unclosed one costs this much
TEMPLATE = re.compile(
    rf"\{{%-? *(?P<listing>highlight|comment|raw)\b(?:(?!\{{%-? *(?P=listing))[^`]){{0,{_LONGEST}}}?"
    r"\{%-? *end(?P=listing) *-?%\}"
    r"|\{%[^`{}]*%\}|\{\{[<%][^`{}]*[>%]\}\}|\{:[^`{}\n]*\}"
    r"|^(?::::|!!! )[^\r\n]*"  # the fence of a call-out
    rf"|^\$\$[ \t]*\r?\n[^`$]{{0,{_LONGEST}}}\n\$\$"
    r"|(?P<value>\{\{[^`{}\n]*\}\})",  # the only one that a reader sees
    re.MULTILINE,
)
OPENS_A_TAG = r"\{(?=[{%:])|(?<=\{)[{%]"
