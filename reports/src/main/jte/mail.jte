@import java.util.List
@import org.jobmeter.reports.Html
@import org.jobmeter.reports.Sheet
@param Sheet sheet
@param String footer
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${sheet.title()}</title>
</head>
<body style="margin: 0; background: #ffffff; color: #1f2328; font: 15px/1.45 Arial, sans-serif">
<div style="max-width:680px; padding: 16px; overflow-wrap: anywhere">
<h1 style="margin: 0; font-size: 20px">${sheet.title()}</h1>
<div style="color: #59636e">${sheet.subtitle()}</div>
<p style="padding: 10px 14px; background: #f3f5f7; font-size: 17px; font-weight: bold; border-left: 5px solid ${Html.colour(sheet.verdict().tone())}">${sheet.verdict().text()}</p>
@for(Sheet.Advice advice : sheet.advice())
<p><b style="font-size: 12px; color: ${Html.colour(advice.tone())}">${advice.code()}</b><br>${advice.evidence()} ${advice.action()}</p>
@endfor
@if(!sheet.script().isEmpty())
<p style="margin-bottom: 4px"><b>Next time</b></p>
<pre style="margin: 0; padding: 10px 14px; border: 1px solid #d8dee4; background: #f3f5f7; white-space: pre-wrap">${String.join("\n", sheet.script())}</pre>
@endif
<table role="presentation" width="100%" cellpadding="0" cellspacing="0" style="margin: 16px 0">
@for(Sheet.Meter meter : sheet.meters())
  <tr><td style="padding: 8px 0 2px"><b>${meter.label()}</b> ${meter.text()}</td></tr>
  @if(meter.used() != null)
  <tr><td style="background: #d8dee4"><div style="height: 10px; font-size: 0; width: ${Sheet.Meter.percent(meter.used())}; background: ${Html.colour(meter.tone())}">&nbsp;</div></td></tr>
  @endif
@endfor
</table>
@for(int number = 0; number < sheet.charts().size(); number++)
<p style="margin: 10px 0 2px"><b>${sheet.charts().get(number).title()}</b> <span style="color: #59636e">from start to end, 0 to ${sheet.charts().get(number).top()}</span></p>
<img src="cid:chart${number}@jobmeter" width="680" height="72" alt="${sheet.charts().get(number).title()} over time" style="display: block; width: 100%; height: 72px">
@endfor
<table role="presentation" cellpadding="0" cellspacing="0" style="margin: 16px 0">
@for(Sheet.Fact fact : sheet.facts())
  <tr valign="top"><td style="padding-right: 14px; color: #59636e; white-space: nowrap">${fact.label()}</td><td>${fact.text()}</td></tr>
@endfor
</table>
@for(Sheet.Table table : sheet.tables())
<div style="margin: 16px 0; overflow-x: auto"><table cellpadding="0" cellspacing="0" style="font-size: 12px; white-space: nowrap">
  <tr>
  @for(int column = 0; column < table.headings().size(); column++)
    <th align="${table.alignment(column)}" style="padding: 3px 8px 3px 0; color: #59636e; font-size: 10px">${table.heading(column)}</th>
  @endfor
  </tr>
  @for(List<String> row : table.rows())
  <tr>
    @for(int column = 0; column < row.size(); column++)
    <td align="${table.alignment(column)}" style="padding: 3px 8px 3px 0; border-top: 1px solid #d8dee4">${row.get(column)}</td>
    @endfor
  </tr>
  @endfor
</table></div>
@endfor
@for(String note : sheet.notes())
<p style="color: #59636e">${note}</p>
@endfor
<p style="color: #59636e; font-size: 12px">${footer}</p>
</div>
</body>
</html>
