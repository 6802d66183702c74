"""The templates of the report and its charts. Every value that enters one is escaped."""

import re
from pathlib import Path
from statistics import fmean
from typing import Any

import jinja2

from clumpsim.core.text import counted, spell_place
from clumpsim.jit.cache import cache_folder
from clumpsim.measuring import account_sentences
from clumpsim.sweep.results import amount
from clumpsim_client.text import plain

_PLACE = re.compile(r"(?<![\w.,-])(-?\d+ -?\d+ -?\d+)\b")
_CACHE = cache_folder()  # compiling the templates takes longer than a run of a small sweep
_environment = jinja2.Environment(
    bytecode_cache=jinja2.FileSystemBytecodeCache(str(_CACHE)) if _CACHE else None,
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters.update(
    amount=amount,
    mean=fmean,
    counted=counted,
    plain=plain,
    split_at_places=_PLACE.split,
    percent="{:.0%}".format,
    spell_place=spell_place,
    describe_findings=account_sentences.describe_findings,
    describe_ending=account_sentences.describe_ending,
    list_items=account_sentences.list_items,
    with_few_containers=account_sentences.with_few_containers,
)


def render(template: str, /, **values: Any) -> str:
    return _environment.get_template(template).render(values)
