"""What the tests of the table reader share."""

import io
import zipfile

from helpers.tables import OPTIONS, TABLE_OPTIONS, Doubt, parse_table

SMALL = [(1, 2), (2, 4), (3, 6), (4, 8)]


def table(xs, ys=None, separator=";"):
    pairs = zip(xs, range(len(xs)) if ys is None else ys, strict=True)
    return "".join(f"{x}{separator}{y}\n" for x, y in [("x", "y"), *pairs])


def labelled(rows, *more):
    lines = [f"Item {chr(65 + i)},{x},{y}" for i, (x, y) in enumerate(rows)]
    return "\n".join(["name,x,y", *lines, *more])


def read(content, **options):
    table = parse_table(content, **{n: options.pop(n) for n in TABLE_OPTIONS if n in options})
    return table.select(**options) if "names" in options else table.pick(**options)


def points(result):
    return list(zip(result.x.tolist(), result.y.tolist(), strict=True))


def outcomes(content, asked=(), **options):
    """Where every chain of answers ends: in data, or in a refusal that offers nothing."""
    try:
        return [read(content, **options)]
    except ValueError as error:
        assert str(error).endswith("."), "This message is not one of ours."
        if not isinstance(error, Doubt) or not error.answers:
            return [error]
        assert str(error) not in asked, "An answer led back to its question."
        ends = []
        for _, answer in error.answers:
            assert set(answer) <= {*OPTIONS, "x", "y"}
            assert all(f"{name}={value!r}" in str(error) for name, value in answer.items())
            ends += outcomes(content, (*asked, str(error)), **options | answer)
        return ends


def workbook(**sheets):
    """A minimal xlsx file. A cell is text, a number, or a date's serial number in a list.

    A sheet named "chart" is a chart sheet.
    """

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        if isinstance(value, list):
            return f'<c s="1"><v>{value[0]}</v></c>'
        return f"<c><v>{value}</v></c>"

    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    kinds = {name: "chartsheet" if name == "chart" else "worksheet" for name in sheets}
    tabs = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="{schema}/{kind}" Target="{kind}s/{name}.xml"/>'
        for name, kind in kinds.items()
    )
    parts = {
        "_rels/.rels": f'<Relationships><Relationship Id="book" Type="{schema}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{schema}"><sheets>{tabs}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
        "</styleSheet>",
    }
    for name, rows in sheets.items():
        xml = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        sheet = f"<worksheet><sheetData>{xml}</sheetData></worksheet>"
        parts[f"xl/{kinds[name]}s/{name}.xml"] = sheet
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return data.getvalue()
