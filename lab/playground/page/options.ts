/* Choosing a configuration: a level, further options as on the command line, and a list of the
 * passes whose boxes write those options. */
import type { Pass } from '../engine/protocol';
import { button, byId, html, messageOf } from './dom';

/** In the order in which the engine numbers them. */
const LEVELS = ['-O0', '-O1', '-O2', '-O3', '-Os', '-Og', '-Ofast'];

function wordsOf(options: string): string[] {
  return options.split(/\s+/).filter(Boolean);
}

export class OptionsField {
  private readonly level: HTMLSelectElement;
  private readonly more: HTMLInputElement;

  /** `label` tells this field from the others, for those who cannot see where it stands. */
  constructor(parent: HTMLElement, label: string, private readonly passes: () => Promise<Pass[]>,
    private readonly onChange: (options: string) => void) {
    this.level = html('select', '', { 'aria-label': `${label}: level` },
      LEVELS.map((level) => html('option', '', {}, level))) as HTMLSelectElement;
    this.more = html('input', '', {
      'aria-label': `${label}: more options`, placeholder: 'more options', spellcheck: 'false',
      autocapitalize: 'off',
      title: 'As on the command line: -fno-inline, -fno-checks, --passes=rename,dce',
    }) as HTMLInputElement;
    this.level.addEventListener('change', () => onChange(this.value));
    this.more.addEventListener('input', () => onChange(this.value));
    parent.classList.add('options');
    parent.append(this.level, this.more,
      button('', { 'aria-label': `${label}: passes` }, () => void this.choosePasses(), 'Passes…'));
  }

  get value(): string {
    return [this.level.value, ...wordsOf(this.more.value)].join(' ');
  }

  set value(options: string) {
    const words = wordsOf(options);
    this.level.value = LEVELS.includes(words[0]) ? words.shift() ?? '' : LEVELS[0];
    this.more.value = words.join(' ');
  }

  private passItem({ name, summary, levels }: Pass): HTMLElement {
    const isUsual = levels.includes(this.level.selectedIndex);
    const [on, off] = [`-f${name}`, `-fno-${name}`];
    const box = html('input', '', { type: 'checkbox', name }) as HTMLInputElement;
    const asked = wordsOf(this.more.value).findLast((word) => word === on || word === off);
    box.checked = asked ? asked === on : isUsual;
    box.addEventListener('change', () => {
      const words = wordsOf(this.more.value).filter((word) => word !== on && word !== off);
      if (box.checked !== isUsual) words.push(box.checked ? on : off);
      this.more.value = words.join(' ');
      this.onChange(this.value);
    });
    return html('label', '', {}, box,
      html('code', '', {}, name), html('span', 'faint', {}, summary));
  }

  private async choosePasses(): Promise<void> {
    const rival = wordsOf(this.more.value).find((word) => /^(-O|--passes)/.test(word));
    const content = rival
      ? [`${rival} chooses the passes now. Take it out of the options to choose them here.`]
      : await this.passes().then((passes) => passes.map((pass) => this.passItem(pass)),
        (error) => [messageOf(error)]);
    byId('passes-title').textContent = `Passes at ${this.level.value}`;
    byId('pass-list').replaceChildren(...content);
    byId<HTMLDialogElement>('passes').showModal();
  }
}
