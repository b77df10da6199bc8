import re
from collections import Counter

import pytest

from sitegen.errors import SitegenError
from sitegen.settings import SiteSettings
from sitegen.site.joining import joined_script, outdated_scripts
from sitegen.theme import STATIC


def joined(folder, **scripts):
    for name, text in scripts.items():
        (folder / f"{name}.js").write_text(text)
    return joined_script(["a.js"], SiteSettings(theme=folder))


def test_each_script_comes_once_after_those_that_it_imports(tmp_path):
    script = joined(
        tmp_path,
        a='import { b } from "./b.js";\nimport {\n  c,\n} from "./c.js";\nb(c);',
        b='import "./c.js";\nexport function b() {}',
        c="export const c = `\n  // as written`;",
    )
    assert script == '"use strict";\nconst c = `\n  // as written`;\nfunction b() {}\nb(c);'


def test_an_import_of_nothing_is_refused(tmp_path):
    with pytest.raises(SitegenError, match=r"^gone\.js: "):
        joined(tmp_path, a='import { b } from "./gone.js";')


@pytest.mark.parametrize("folder", sorted({path.parent.name for path in STATIC.glob("*/*.js")}))
def test_scripts_that_share_a_scope_share_no_name(folder):
    paths = {STATIC / "video/common.js", *(STATIC / folder).glob("*.js")}
    declared = r"^(?:export )?(?:async )?(?:function|const|let|class) (\w+)"
    names = [name for path in paths for name in re.findall(declared, path.read_text("utf-8"), re.M)]
    assert [name for name, count in Counter(names).items() if count > 1] == []


def test_no_shipped_script_nests_template_literals():
    """rjsmin would take the inner one for code, and drop its spaces."""
    nested = re.compile(r"\$\{[^}]*`")
    assert [p.name for p in STATIC.rglob("*.js") if nested.search(p.read_text("utf-8"))] == []


def test_only_a_module_takes_a_modules_place(tmp_path):
    (tmp_path / "video").mkdir()
    (tmp_path / "video/slider.js").write_text("function createSlider() { plain(); }")
    (tmp_path / "video/print.js").write_text("export function preparePrinting() { ours(); }")
    site = SiteSettings(theme=tmp_path)
    script = joined_script(["video/main.js"], site)
    assert "ours()" in script
    assert "plain()" not in script
    assert outdated_scripts(site) == [tmp_path / "video/slider.js"]
