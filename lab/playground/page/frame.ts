/* The frame around the editor and the views: tabs, splitter, theme and notices. */
import { button, byId, html, onClick, type Tone } from './dom';
import { VIEWS, type ViewName } from './work';

export type Theme = 'light' | 'dark';

/** A notice stays until it is dismissed or replaced. */
export function notify(text: string, tone: Tone = 'plain'): void {
  byId('notice').replaceChildren(html('p', 'status', { 'data-tone': tone },
    button('aside', {}, dismissNotice, 'Dismiss'), text));
}

export function dismissNotice(): void {
  byId('notice').replaceChildren();
}

export function startTabs(choose: (name: ViewName) => void): void {
  for (const [index, name] of VIEWS.entries()) {
    onClick(`${name}-tab`, () => choose(name));
    byId(`${name}-tab`).addEventListener('keydown', (event) => {
      const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      const next = to === undefined ? undefined : VIEWS.at(to % VIEWS.length);
      if (!next || event.altKey) return;
      event.preventDefault();
      choose(next);
      byId(`${next}-tab`).focus();
    });
  }
}

export function drawTabs(chosen: ViewName): void {
  for (const name of VIEWS) {
    byId(`${name}-tab`).setAttribute('aria-selected', String(name === chosen));
    byId(`${name}-tab`).tabIndex = name === chosen ? 0 : -1;
    byId(name).hidden = name !== chosen;
  }
  // The views share one box for input.
  byId(chosen).querySelector('.input-place')?.append(byId('input-pane'));
}

export function startSplitter(): void {
  const splitter = byId('splitter');
  const move = (percent: number) => {
    const share = Math.round(Math.max(15, Math.min(percent, 70)));
    splitter.setAttribute('aria-valuenow', String(share));
    document.body.style.setProperty('--editor-share', `${share}%`);
  };
  splitter.addEventListener('pointerdown', (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  });
  splitter.addEventListener('pointermove', ({ pointerId, clientX }) => {
    if (splitter.hasPointerCapture(pointerId)) move(100 * clientX / innerWidth);
  });
  splitter.addEventListener('keydown', ({ key }) => {
    const by = { ArrowLeft: -2, ArrowRight: 2 }[key];
    if (by) move(Number(splitter.getAttribute('aria-valuenow')) + by);
  });
}

export function currentTheme(): Theme {
  return document.documentElement.dataset.theme === 'dark' ? 'dark' : 'light';
}

/** The system's theme holds until the user chooses one. The window hears each `themechange`. */
export function startTheme(chosen: Theme | undefined, onChoice: (chosen?: Theme) => void): void {
  const darkness = matchMedia('(prefers-color-scheme: dark)');
  const system = (): Theme => (darkness.matches ? 'dark' : 'light');
  const apply = () => {
    document.documentElement.dataset.theme = chosen ?? system();
    dispatchEvent(new Event('themechange'));
  };
  darkness.addEventListener('change', apply);
  onClick('theme', () => {
    const other = currentTheme() === 'dark' ? 'light' : 'dark';
    chosen = other === system() ? undefined : other;
    onChoice(chosen);
    apply();
  });
  apply();
}
