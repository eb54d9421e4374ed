import csv

from markdown_it import MarkdownIt

from imbrun.report.writers.formats import markdown, table_csv
from imbrun.report.writers.latex import latex


def test_a_users_names_stay_text(table_of, scoring):
    names = ["a&b_5%", "<b>", "a|b", "=1+1", "*x* _y_ [z](u)", "\\input{x}"]
    table = table_of({name: scoring(0.5) for name in names})
    tokens = MarkdownIt().enable("table").parse(markdown(table))
    headers = [
        tokens[at + 1].children for at, token in enumerate(tokens) if token.type == "th_open"
    ]
    assert [[(t.type, t.content) for t in h] for h in headers[1:]] == [[("text", n)] for n in names]
    assert r"a\&b\_5\% & \textless{}b\textgreater{} & a\textbar{}b" in latex(table)
    assert r"\input" not in latex(table)
    assert "'=1+1" in next(csv.reader(table_csv(table).splitlines()))
