"""The repository's address, and the other addresses that follow from it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from ttt_classroom.wheel import WHEEL

COLAB = "https://colab.research.google.com"
PAGES_BRANCH = "gh-pages"  # the workflow pushes the site there

INSTALL = """\
# Run this first. It installs the course's library if that is missing, as it is on Colab.
from importlib.util import find_spec

if find_spec("ttt") is None:
    %pip install -q {requirement}"""

GITHUB = re.compile(
    r"(?:https?://|ssh://)?(?:git@|www\.)?github\.com[:/]([\w-]+)/([\w.-]+?)(?:\.git)?",
    re.IGNORECASE | re.ASCII,
)
GITHUB_PAGES = re.compile(r"https?://([\w-]+)\.github\.io(?:/([\w.-]+))?", re.IGNORECASE | re.ASCII)
# It goes into a line that a shell will read, so it may hold nothing that a shell would act on.
PLAIN = re.compile(r"[\w.:/~%+-]+", re.ASCII)


@dataclass(frozen=True)
class Repository:
    url: str
    on_github: tuple[str, str] | None = None  # its owner and its name
    is_a_site: bool = False  # if so, `url` is that of a website that was built from it

    @classmethod
    def at(cls, address: str) -> Self:
        """From an address as a browser or `git clone` shows it, or from a local folder.

        One that ends in `/` or `/index.html` is the website's, unless it is on a known host.
        """
        given = address.strip().removeprefix("git+").removesuffix("index.html")
        address = given.rstrip("/")
        if found := GITHUB_PAGES.fullmatch(address):
            owner, name = found[1], found[2] or f"{found[1]}.github.io"
            return cls(f"{address}/", (owner, name), is_a_site=True)
        if found := GITHUB.fullmatch(address):
            owner, name = found.groups()
            return cls(f"https://github.com/{owner}/{name}", (owner, name))
        if Path(address).is_dir():
            return cls(Path(address).resolve().as_uri())

        parts = urlsplit(address)
        if "@" in parts.netloc:
            raise ValueError("the address has a user name or a token, which every page would show")
        if parts.hostname in ("github.com", "www.github.com"):
            raise ValueError("on GitHub, give just https://github.com/OWNER/NAME")
        if parts.scheme not in ("https", "http", "file") or not (parts.path or given != address):
            raise ValueError(f"{address!r} is not a folder, or an address like https://HOST/PATH")
        if not PLAIN.fullmatch(address):
            raise ValueError(f"{address!r} may have only letters, digits and . : / ~ % + - _")
        is_a_site = given != address and parts.hostname != "gitlab.com" and ".git" not in parts.path
        return cls(given if is_a_site else address, is_a_site=is_a_site)

    @property
    def requirement(self) -> str:
        """What to give pip."""
        return f"{self.url}{WHEEL}" if self.is_a_site else f"git+{self.url}"

    @property
    def install_cell(self) -> str:
        return INSTALL.format(requirement=self.requirement)

    def lesson_link(self, name: str) -> str:
        if self.is_a_site:
            return f"{self.url}notebooks/{name}.html"
        if self.on_github or "gitlab" in urlsplit(self.url).netloc:
            return f"{self.url.removesuffix('.git')}/blob/HEAD/notebooks/{name}.ipynb"
        if self.url.startswith("file:"):
            return f"{self.url}/notebooks/{name}.ipynb"
        return self.url  # other hosts differ in where they show a file

    @property
    def site(self) -> str | None:
        """Where the workflow publishes the site, if that is known."""
        if self.on_github is None:
            return None
        owner, name = self.on_github
        host = f"{owner.lower()}.github.io"
        return f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"

    def colab_link(self, path: str) -> str:
        """Colab opens a notebook by address only from GitHub. Otherwise it asks for the file."""
        if self.on_github is None:
            return f"{COLAB}/#upload=true"
        owner, name = self.on_github
        return f"{COLAB}/github/{owner}/{name}/blob/{PAGES_BRANCH}/{path}"
