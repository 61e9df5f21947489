/* Whether two programs print the same, however much they print. What both have printed is
 * forgotten, and one that is far ahead waits for the other. */

const MOST_LEAD = 1 << 20;
const EXCERPT = 60;

export interface Difference {
  line: number;
  /** Each side's text around the place, within that line and with its line end. */
  texts: string[];
}

export class Agreement {
  /** How many characters both have printed alike. */
  length = 0;
  private line = 1;
  private lineStart = '';
  private readonly unmatched = ['', ''];
  private hasEnded = [false, false];
  private differs = false;
  private wakeLeader?: () => void;

  /** The program is to wait for the promise. */
  add(side: number, text: string): Promise<void> | undefined {
    this.unmatched[side] += text;
    this.match();
    if (this.unmatched[side].length <= MOST_LEAD) return undefined;
    return new Promise((resolve) => { this.wakeLeader = resolve; });
  }

  end(side: number): void {
    this.hasEnded[side] = true;
    this.match();
  }

  /** Once both have ended. */
  get difference(): Difference | undefined {
    if (!this.differs) return undefined;
    const texts = this.unmatched.map((text) => this.lineStart + text.replace(/\n[^]*/, '\n'));
    return { line: this.line, texts };
  }

  private match(): void {
    const { unmatched, hasEnded } = this;
    if (!this.differs) {
      const [a, b] = unmatched;
      let count = 0;
      for (const most = Math.min(a.length, b.length); count < most && a[count] === b[count];) {
        if (a[count++] === '\n') this.line++;
      }
      this.length += count;
      const matched = (this.lineStart + a.slice(0, count)).slice(-EXCERPT);
      this.lineStart = matched.slice(matched.lastIndexOf('\n') + 1);
      for (const side of [0, 1]) unmatched[side] = unmatched[side].slice(count);
      this.differs = [0, 1].some((side) =>
        unmatched[side] && (unmatched[1 - side] || hasEnded[1 - side]));
    }
    if (this.differs) {
      for (const side of [0, 1]) unmatched[side] = unmatched[side].slice(0, EXCERPT);
    }
    if (unmatched.every((text) => text.length <= MOST_LEAD)) this.wakeLeader?.();
  }
}
