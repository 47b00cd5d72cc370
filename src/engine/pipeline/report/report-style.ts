export const REPORT_STYLE = `
:root { color-scheme: light dark; --page: light-dark(#f3f4f6, #15171b); --card: light-dark(#ffffff, #1e2126); --inset:
  light-dark(#f5f6f8, #262a31); --line: light-dark(#dfe2e7, #343943); --text: light-dark(#1c2027, #e6e8ec); --quiet:
  light-dark(#5b6370, #a0a7b3); --good: light-dark(#17703c, #62cf8e); --bad: light-dark(#bd2a2a, #ff8a80); --warn:
  light-dark(#875a00, #edbd5c); --accent: light-dark(#2f62c9, #86adff); --tone: var(--quiet); }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px / 1.5 system-ui, "Segoe UI", sans-serif;
  overflow-wrap: anywhere; }
main { max-width: 1040px; margin: auto; padding: 28px 20px; }
header, section { margin-bottom: 16px; padding: 20px 24px; border: 1px solid var(--line); border-radius: 10px;
  background: var(--card); }
header { border-top: 4px solid var(--tone); }
h1, h2 { display: flex; flex-wrap: wrap; gap: 10px; align-items: center; margin: 0 0 10px; font-size: 17px; }
h1 { font-size: 24px; }
h3 { margin: 16px 0 6px; font-size: 14px; }
p, ul { margin: 6px 0; }
ul { padding-left: 20px; }
a { color: var(--accent); }
code, pre { font: 12px / 1.5 ui-monospace, Consolas, monospace; white-space: pre-wrap; }
code { padding: 1px 5px; border-radius: 4px; background: color-mix(in srgb, var(--quiet) 14%, transparent); }
summary { margin-top: 8px; color: var(--accent); cursor: pointer; }
.quiet, small, dt, figcaption, th { color: var(--quiet); font-size: 12px; font-weight: 400; }
.passed { --tone: var(--good); }
.failed, .error { --tone: var(--bad); }
.waived, .cancelled { --tone: var(--warn); }
.badge { padding: 1px 9px; border-radius: 99px; background: color-mix(in srgb, var(--tone) 12%, transparent); color:
  var(--tone); font-size: 12px; font-weight: 600; white-space: nowrap; }
.verdict { font-size: 16px; }
.note { padding: 6px 12px; border-left: 3px solid var(--warn); background: var(--inset); }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(126px, 1fr)); gap: 8px; margin: 12px 0; }
.figures div { padding: 8px 12px; border-radius: 6px; background: var(--inset); }
dd { margin: 0; font-size: 18px; font-weight: 600; }
dd small { display: block; }
.strip { display: block; width: min(42vw, 420px); height: 22px; }
.strip path { fill: var(--tone); }
.toned { color: var(--tone); font-weight: 600; }
article { margin: 14px 0; padding: 12px 16px; border-left: 3px solid var(--bad); border-radius: 0 6px 6px 0;
  background: var(--inset); }
article h3 { margin-top: 0; font-size: 15px; }
.failures { padding: 0; color: var(--quiet); font-size: 13px; list-style: none; }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 12px; }
figure { margin: 0; }
img { display: block; max-width: 100%; border-radius: 6px; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 5px 14px 5px 0; border-bottom: 1px solid var(--line); text-align: left; }
.time { display: inline-block; height: 6px; margin-right: 8px; border-radius: 3px; background: var(--accent);
  vertical-align: middle; }
`
