// The style sheet of the page. The colours --c0 to --c7 follow Okabe and Ito's
// palette for colour-blind readers, with a yellow that shows on white.
#pragma once

namespace apollo::tune {

inline constexpr char style_sheet[] = R"css(
:root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1b1f27;
--soft:#596273;--rule:#e2e5ea;--wire:#9aa3b2;--link:#0b5cad;
--c0:#0072b2;--c1:#e69f00;--c2:#009e73;--c3:#cc79a7;--c4:#56b4e9;--c5:#d55e00;
--c6:#30343c;--c7:#d4c417}
@media(prefers-color-scheme:dark){:root{--page:#101318;--card:#191d25;
--ink:#e6e9ef;--soft:#9fa8b8;--rule:#2b313c;--wire:#626c7d;--link:#84bcf5;
--c0:#2283cc;--c4:#8ad2fa;--c6:#dfe3ea;--c7:#f0e442}}
*{box-sizing:border-box}
body{max-width:1120px;margin:0 auto;padding:28px 20px;background:var(--page);
color:var(--ink);font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
h1,h2,h3,p,figure{margin:0}
h1{font-size:26px;line-height:1.3}
h2{font-size:19px}
h3{font-size:15px}
a{color:var(--link);text-decoration:none}
a:hover{text-decoration:underline}
small,.note{color:var(--soft);font-size:13px}
body>.note{margin-top:16px}
section{margin-top:20px;padding:20px 24px;background:var(--card);
border:1px solid var(--rule);border-radius:10px}
section>*+*{margin-top:14px}
h2>a{float:right;font-size:13px;font-weight:400}
h2+.note{margin-top:0}
.markers{position:absolute;width:0;height:0}

.figures{display:flex;flex-wrap:wrap;gap:8px 48px}
.figures b{display:block;font-size:28px;line-height:1.2;font-weight:600}
.shares{display:flex;gap:1px;height:10px;min-width:90px}
.shares i{background:var(--c);border-radius:2px}
section>.shares{height:14px}
section>.shares+.legend{margin-top:6px}
.label{white-space:nowrap}
.label svg{width:12px;height:12px;margin-right:5px;vertical-align:-1px;
stroke-width:1.8}
.legend{display:flex;flex-wrap:wrap;gap:0 16px;margin-bottom:0;padding:0;
list-style:none;font-size:13px}
figure .legend{margin-top:6px}

.scroll{overflow-x:auto}
table{width:100%;border-collapse:collapse;font-size:14px;
font-variant-numeric:tabular-nums}
th,td{padding:5px 0 5px 16px;border-bottom:1px solid var(--rule);
text-align:right;white-space:nowrap}
th{color:var(--soft);font-size:13px;font-weight:500}
th:first-child,td:first-child{padding-left:0}
.text{text-align:left}
tr:last-child td{border-bottom:0}
summary{color:var(--link);font-size:13px;cursor:pointer}

.charts{display:grid;grid-auto-flow:column;grid-auto-columns:minmax(0,1fr);
gap:20px 32px}
.chart{display:block;width:100%;margin-top:8px;overflow:visible}
.chart path{fill:none}
.dense{stroke-width:1.15}
.sparse{stroke-width:1.7}
.chart text{fill:var(--soft);font-size:11px}
.charts:has(>:nth-child(3)) text{font-size:14px}
.grid{stroke:var(--rule)}
.axis{stroke:var(--wire)}
.line{stroke:var(--c);stroke-width:1.4;stroke-linejoin:round}
.line:hover{stroke-width:2.6}
.default{stroke-dasharray:4 3}

.tree{display:flex;align-items:flex-start;margin-top:10px;overflow-x:auto;
font-size:14px}
.tree ul{flex:1 0 100%;margin:0;padding:0 0 0 18px;list-style:none}
.tree li{position:relative;display:flex;flex-wrap:wrap;align-items:flex-start;
min-width:14em;padding:3px 0 3px 16px;
background:linear-gradient(var(--wire) 0 0) 0 17px/16px 1px no-repeat}
.tree li::before{content:"";position:absolute;inset:0 auto 0 0;
border-left:1px solid var(--wire)}
.tree li:last-child::before{bottom:calc(100% - 18px)}
.answer{padding:4px 10px 4px 6px;font-variant-numeric:tabular-nums}
.answer:has(+.leaf){min-width:13em}
.question{padding:3px 12px;border:1px solid var(--wire);border-radius:15px;
font-weight:600}
.leaf{padding:4px 10px;border-radius:6px;
background:color-mix(in srgb,var(--c,var(--wire)) 14%,var(--card))}
.leaf .label{margin-right:6px;font-weight:600}

@media(min-width:761px){
.tree>.question{flex:none;max-width:20em;margin-top:3px}
.tree>ul{flex:1;
background:linear-gradient(var(--wire) 0 0) 0 17px/18px 1px no-repeat}
.tree>ul>li:first-child::before{top:17px}}
@media(max-width:760px){
body{padding:16px 8px}
header{padding:0 6px}
section{padding:14px}
.figures{gap:8px 24px}
.figures b{font-size:22px}
.wide{display:none}
th,td{padding-left:10px}
td:first-child{white-space:normal;min-width:7em}
.charts{grid-auto-flow:row}
.chart{max-width:480px}
.chart text{font-size:14px}
.tree{flex-wrap:wrap}
.tree ul{padding-left:10px}
.leaf{flex:1 0 100%}
.leaf small{display:block}}
@media print{section{break-inside:avoid}}
)css";

} // namespace apollo::tune
