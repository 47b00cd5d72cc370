/** Markup that `html` made. Any other value placed in a template is escaped, so users' text stays text. */
export class Html {
  constructor(readonly text: string) {}
}

type Content = Html | string | number | false | undefined | Content[]

export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(strings.reduce((text, string, i) => text + render(values[i - 1]) + string))
}

function render(content: Content): string {
  if (content instanceof Html) return content.text
  if (Array.isArray(content)) return content.map(render).join('')
  if (content === false || content === undefined) return ''
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

export function table(headings: string[], rows: Content[][]): Html {
  return html`<div class="scroll"><table>
    <thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`
}

export function notes(lines: string[] = []): Html {
  return html`${lines.map((line) => html`<p class="note">${line}</p>`)}`
}

/** Embeds a picture in the page, or gives nothing if its file could not be read. */
export function picture(bytes: Uint8Array | undefined, caption: string): Html {
  if (!bytes) return html``
  const type = bytes[0] === 0xff ? 'jpeg' : 'png'
  const source = new Html(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64'))
  return html`<figure><img alt="${caption}" src="data:image/${type};base64,${source}"><figcaption>${caption}</figcaption></figure>`
}
