{# The parts of an .xlsx file around its rows, as ECMA-376 has them. Each is UTF-8, so none needs a declaration. #}
{% set MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main" %}
{% set PACKAGE = "http://schemas.openxmlformats.org/package/2006" %}
{% set RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships" %}
{% set TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml" %}

{% macro content_types(titles) %}
<Types xmlns="{{ PACKAGE }}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{{ TYPE }}.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{{ TYPE }}.styles+xml"/>
{% for _ in titles %}<Override PartName="/xl/worksheets/sheet{{ loop.index }}.xml" ContentType="{{ TYPE }}.worksheet+xml"/>{% endfor %}
</Types>
{% endmacro %}

{% macro package() %}
<Relationships xmlns="{{ PACKAGE }}/relationships"><Relationship Id="rId1" Type="{{ RELATED }}/officeDocument" Target="xl/workbook.xml"/></Relationships>
{% endmacro %}

{% macro workbook(titles) %}
<workbook xmlns="{{ MAIN }}" xmlns:r="{{ RELATED }}"><bookViews><workbookView/></bookViews><sheets>
{% for title in titles %}<sheet name="{{ title }}" sheetId="{{ loop.index }}" r:id="rId{{ loop.index }}"/>{% endfor %}
</sheets></workbook>
{% endmacro %}

{% macro workbook_parts(titles) %}
<Relationships xmlns="{{ PACKAGE }}/relationships">
{% for _ in titles %}<Relationship Id="rId{{ loop.index }}" Type="{{ RELATED }}/worksheet" Target="worksheets/sheet{{ loop.index }}.xml"/>{% endfor %}
<Relationship Id="rId{{ titles | length + 1 }}" Type="{{ RELATED }}/styles" Target="styles.xml"/>
</Relationships>
{% endmacro %}

{# Style 0 is for numbers, and 1 to 3 are text, which is format 49: plain, bold and a link. #}
{% macro styles() %}
<styleSheet xmlns="{{ MAIN }}">
<fonts count="3">
<font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font>
<font><u/><sz val="11"/><color rgb="FF0563C1"/><name val="Calibri"/></font>
</fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
{% for font in range(3) %}<xf numFmtId="49" fontId="{{ font }}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>{% endfor %}
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>
{% endmacro %}

{% macro sheet_start(widths) %}
<worksheet xmlns="{{ MAIN }}" xmlns:r="{{ RELATED }}">
<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols>{% for width in widths %}<col min="{{ loop.index }}" max="{{ loop.index }}" width="{{ width }}" customWidth="1"/>{% endfor %}</cols>
<sheetData>
{% endmacro %}

{% macro sheet_end(cells, links) %}
</sheetData><autoFilter ref="{{ cells }}"/>
{% if links %}<hyperlinks>{% for cell, _ in links %}<hyperlink ref="{{ cell }}" r:id="rId{{ loop.index }}"/>{% endfor %}</hyperlinks>{% endif %}
</worksheet>
{% endmacro %}

{% macro links(cells) %}
<Relationships xmlns="{{ PACKAGE }}/relationships">
{% for _, url in cells %}<Relationship Id="rId{{ loop.index }}" Type="{{ RELATED }}/hyperlink" Target="{{ url }}" TargetMode="External"/>{% endfor %}
</Relationships>
{% endmacro %}
