@import java.util.List
@import org.jobmeter.reports.Sheet
@param List<Sheet> sheets
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${sheets.size() == 1 ? sheets.get(0).title() : sheets.size() + " job reports"}</title>
<style>
:root { color-scheme: light dark; --ink: #1f2328; --soft: #59636e; --line: #d8dee4; --well: #f3f5f7; --paper: #fff;
        --plain: #3b6ea5; --good: #1a7f37; --hint: #0a7187; --warning: #a85d00; --critical: #c62828; --waste: #e8a33d; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --soft: #9aa4ae; --line: #343b44; --well: #1a2028; --paper: #0f1318;
          --plain: #6ea8e6; --good: #4ac26b; --hint: #4fc3dc; --warning: #e8a33d; --critical: #ff7b72; }
}
.plain { --tone: var(--plain); } .good { --tone: var(--good); } .hint { --tone: var(--hint); }
.warning { --tone: var(--warning); } .critical { --tone: var(--critical); }
body { margin: 0; background: var(--paper); color: var(--ink); font: 15px/1.45 system-ui, sans-serif; }
article { max-width: 920px; margin: 0 auto; padding: 24px 16px 32px; overflow-wrap: anywhere; }
article + article { border-top: 2px solid var(--line); }
h1 { margin: 0; font-size: 22px; line-height: 1.25; }
h2 { margin: 24px 0 6px; font-size: 15px; }
.soft, dt, th, figcaption span, .axis { color: var(--soft); }
.verdict { margin: 16px 0; padding: 10px 14px; border-left: 5px solid var(--tone); background: var(--well); font-size: 18px; font-weight: 600; }
.advice { margin: 10px 0; }
.advice b { display: block; color: var(--tone); font-size: 12px; letter-spacing: .03em; }
pre { margin: 0; padding: 10px 14px; border: 1px solid var(--line); border-radius: 6px; background: var(--well); white-space: pre-wrap; user-select: all; }
.meters, dl { display: grid; gap: 6px 14px; margin: 24px 0; align-items: center; }
.meters { grid-template-columns: fit-content(30%) minmax(0, 1fr) minmax(0, 1.3fr); }
dl { grid-template-columns: max-content 1fr; align-items: start; gap: 2px 14px; }
dd { margin: 0; }
.bar { display: flex; height: 14px; border-radius: 3px; background: var(--line); overflow: hidden; }
.bar i { background: var(--tone); } .bar i + i { background: var(--waste); }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 340px), 1fr)); gap: 16px 24px; }
figure { margin: 0; }
figcaption, .axis { display: flex; justify-content: space-between; gap: 12px; }
figcaption span { white-space: nowrap; }
.axis { font-size: 12px; }
svg { display: block; margin: 3px 0; width: 100%; height: 96px; background: var(--well); overflow: visible; }
path { fill: none; vector-effect: non-scaling-stroke; }
.area { fill: var(--plain); opacity: .25; } .wasted { fill: var(--waste); }
.part { stroke: var(--soft); opacity: .45; } .main { stroke: var(--plain); stroke-width: 2; }
.scroll { margin-top: 24px; overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { padding: 4px 14px 4px 0; border-bottom: 1px solid var(--line); }
th { font-size: 11px; }
.left { text-align: left; } .right { text-align: right; }
@media (max-width: 560px) {
  .meters { grid-template-columns: fit-content(40%) 1fr; row-gap: 0; }
  .meters .text { grid-column: 2; margin-bottom: 8px; font-size: 13px; }
}
</style>
</head>
<body>
@for(Sheet sheet : sheets)
@template.sheet(sheet = sheet)
@endfor
</body>
</html>
