"""The manual's C compiles, its links lead somewhere, and the names that it gives exist. Usage: manual_test.py CC"""
import re
import subprocess
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def snippets() -> list[tuple[str, str]]:
    """Each block of C, with a directive that gives its place."""
    return [(f'#line {text.count(chr(10), 0, block.start()) + 2} "{page}"\n', block[2])
            for page, text in PAGES.items() for block in FENCE.finditer(text) if block[1] == "c"]


def as_function(name: str, place: str, fragment: str) -> str:
    """The functions that a fragment starts with stay outside it."""
    functions = re.match(r"(static .*?^}\n)?", fragment, re.MULTILINE | re.DOTALL)
    end = functions.end() if functions else 0
    return f"{place}{fragment[:end]}void {name}(void) {{ {fragment[end:]}}}\n"


def anchors(text: str) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page: Path, link: str) -> bool:
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    return target.exists() and (not anchor or anchor in anchors(target.read_text("utf-8")))


class ManualTest(unittest.TestCase):
    def test_the_c_compiles(self) -> None:
        programs = [place + code for place, code in snippets() if "int main(" in code]
        fragments = [as_function(f"snippet_{number}", place, code)
                     for number, (place, code) in enumerate(snippets()) if "int main(" not in code]
        self.assertTrue(fragments)
        for source in ['#include "snippet_context.h"\n' + "".join(fragments), *programs]:
            flags = ["-std=c99", "-Wall", "-Wpedantic", "-Werror", "-Wno-unused", f"-I{ROOT / 'include'}", f"-I{HERE}"]
            subprocess.run([sys.argv[1], *flags, "-fsyntax-only", "-x", "c", "-"], input=source.encode(), check=True)

    def test_links_lead_somewhere(self) -> None:
        links = [(page, link) for page, text in PAGES.items()
                 for link in re.findall(r"\]\((?!https?:)([^)]+)\)", FENCE.sub("", text))]
        self.assertTrue(links)
        self.assertEqual([f"{page.name}: {link}" for page, link in links if not leads_somewhere(page, link)], [])

    def test_the_readme_lists_every_page(self) -> None:
        readme = PAGES[ROOT / "README.md"]
        self.assertEqual([page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme], [])

    def test_names_exist(self) -> None:
        """Beside the headers' own, there are CMake's targets and options, and the variables of scripts and tests."""
        places = ("include/loam/*.h", "CMakeLists.txt", "cmake/*.*", "apps/*/CMakeLists.txt", "web/support/*.js",
                  "tests/*/*.c")
        known = {name for place in places for path in ROOT.glob(place) for name in re.findall(r"\w+", path.read_text())}
        for tool in re.findall(r"^LOAM_TOOL\((\w+)\)", (ROOT / "include/loam/tools.h").read_text(), re.MULTILINE):
            known |= {f"loam_apply_{tool}", f"loam_{tool}_edit", f"loam_{tool}_tool_defaults"}
        self.assertEqual([f"{page.name}: {name}" for page, text in PAGES.items()
                          for name in re.findall(r"\b(?:loam|LOAM)_\w+\b(?<!_)", text) if name not in known], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
