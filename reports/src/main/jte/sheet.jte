@import java.util.List
@import org.jobmeter.reports.Chart
@import org.jobmeter.reports.Sheet
@param Sheet sheet
<article>
<h1>${sheet.title()}</h1>
<div class="soft">${sheet.subtitle()}</div>
<p class="verdict ${sheet.verdict().tone().word()}">${sheet.verdict().text()}</p>
@for(Sheet.Advice advice : sheet.advice())
<p class="advice ${advice.tone().word()}"><b>${advice.code()}</b> ${advice.evidence()} ${advice.action()}</p>
@endfor
@if(!sheet.script().isEmpty())
<h2>Next time</h2>
<pre>${String.join("\n", sheet.script())}</pre>
@endif
<div class="meters">
@for(Sheet.Meter meter : sheet.meters())
  <b>${meter.label()}</b>
  @if(meter.used() == null)
  <span></span>
  @else
  <span class="bar ${meter.tone().word()}"><i style="width: ${Sheet.Meter.percent(meter.used())}"></i><i style="width: ${Sheet.Meter.percent(meter.wasted())}"></i></span>
  @endif
  <span class="text">${meter.text()}</span>
@endfor
</div>
<div class="charts">
@for(Chart chart : sheet.charts())
  <figure>
    <figcaption><b>${chart.title()}</b><span>0 to ${chart.top()}</span></figcaption>
    <svg viewBox="0 0 1000 100" preserveAspectRatio="none" role="img" aria-label="${chart.title()} over time">
      <path class="area" d="${Chart.path(chart.main(), true)}"/>
      @if(!chart.wasted().isEmpty())
      <path class="wasted" d="${Chart.path(chart.wasted(), true)}"/>
      @endif
      @for(List<Double> part : chart.parts())
      <path class="part" d="${Chart.path(part, false)}"/>
      @endfor
      <path class="main" d="${Chart.path(chart.main(), false)}"/>
    </svg>
    <div class="axis"><span>${chart.from()}</span><span>${chart.to()}</span></div>
  </figure>
@endfor
</div>
<dl>
@for(Sheet.Fact fact : sheet.facts())
  <dt>${fact.label()}</dt><dd>${fact.text()}</dd>
@endfor
</dl>
@for(Sheet.Table table : sheet.tables())
<div class="scroll" tabindex="0"><table>
  <tr>
  @for(int column = 0; column < table.headings().size(); column++)
    <th class="${table.alignment(column)}">${table.heading(column)}</th>
  @endfor
  </tr>
  @for(List<String> row : table.rows())
  <tr>@for(int column = 0; column < row.size(); column++)<td class="${table.alignment(column)}">${row.get(column)}</td>@endfor</tr>
  @endfor
</table></div>
@endfor
@for(String note : sheet.notes())
<p class="soft">${note}</p>
@endfor
</article>
