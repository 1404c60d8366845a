<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article">
  <front>
    <journal-meta><journal-title-group><journal-title>Made-up Examples</journal-title></journal-title-group></journal-meta>
    <article-meta>
      <title-group><article-title>TNF-α drives IL-6 through NF-κB in macrophages (a made-up article)</article-title></title-group>
      <pub-date><year>2026</year></pub-date>
      <abstract>
        <p>This article is made up, to try protdex on. Macrophages that met TNF-α released IL-6 within two hours, and
        the response needed the NF-κB subunit RELA.</p>
      </abstract>
    </article-meta>
  </front>
  <body>
    <sec>
      <title>Results</title>
      <p>TNF-α caused the degradation of IκBα and the entry of RELA into the nucleus. Secreted IL-6 then activated
      JAK2/STAT3 signalling in neighbouring cells. Macrophages from <italic>Trp53</italic><sup>−/−</sup> mice, which
      lack p53, made twice as much IL-6.</p>
      <fig><label>Figure 1.</label><caption><p>Phosphorylated STAT3 after treatment with TNF-α.</p></caption></fig>
    </sec>
  </body>
</article>
