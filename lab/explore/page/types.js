/* The data that `pclc explore` puts in the page. Only tsc reads this file.
 * What comes in thousands is an array rather than an object, to keep the page small. */

/**
 * @typedef {object} Page
 * @property {string} file
 * @property {Record<string, string>} passes what each is for
 * @property {string[]} names of the subprograms
 * @property {Config[]} configs none if the program is too large
 * @property {string} [advice] what to do then
 * @property {[line: number, text: string][]} source
 * @property {string[]} tokens as --emit=tokens prints them
 * @property {string[]} tree as --emit=ast prints it
 * @property {Graph[]} graphs
 * @property {string} graphTrouble why no graph has a layout
 */

/**
 * @typedef {object} Config
 * @property {string} name
 * @property {Row[]} rows
 * @property {Unit[]} units
 * @property {Check[]} checks
 * @property {number} callsBefore an index in `graphs`
 * @property {number} callsAfter
 */

/**
 * The identity is a block's id, or a number that stays with a quadruple through all passes.
 * @typedef {[kind: number, identity: number, text: string, line: number]} Row
 */

/**
 * @typedef {object} Unit
 * @property {string} name
 * @property {Step[]} steps
 * @property {Remark[]} lateRemarks those of the back end
 * @property {Machine} [machine] none if it was inlined everywhere, or never called
 */

/**
 * A step that changed nothing has neither splices nor a graph.
 * @typedef {object} Step
 * @property {string} pass
 * @property {number[][]} [splices] each the arguments of Array's splice, on indices in `rows`
 * @property {number} [graph]
 * @property {Remark[]} [remarks]
 */

/** @typedef {[pass: string, line: number, text: string, quad: string, missed: boolean]} Remark */

/**
 * @typedef {object} Check
 * @property {number} line
 * @property {number} column
 * @property {'kept' | 'removed' | 'moved'} fate
 * @property {number} copies that are left
 * @property {[pass: string, text: string][]} reasons
 */

/**
 * `loop` is the header of the innermost loop, and `outer` that of the next. -1 is none.
 * @typedef {[id: number, successors: number[], idom: number, loop: number, outer: number,
 *            name?: string]} GraphNode
 * @typedef {{nodes: GraphNode[], layout?: Layout}} Graph the layout is Graphviz's
 */

/**
 * In points, with y upwards.
 * @typedef {object} Layout
 * @property {number[]} size width and height
 * @property {number[][]} boxes id, the centre's x and y, width, height
 * @property {number[][]} curves from, to, then the x and y of each control point
 */

/**
 * As in codegen/trace.h. The place of a value that is kept in the frame is ''.
 * @typedef {[text: string, line: number, quad: number]} Instruction
 * @typedef {[holder: number, place: string, from: number, to: number]} Stay
 * @typedef {{assembly: Instruction[], selected: Instruction[], holds: string[], stays: Stay[]}}
 *     Machine
 */

/**
 * A row at one step, in its block.
 * @typedef {object} Line
 * @property {number} kind
 * @property {string} key the same at every step
 * @property {string} text
 * @property {number} line in the source
 * @property {number} block
 * @property {'' | 'added' | 'removed' | 'changed' | 'moved' | 'departed'} fate
 * @property {Line} [other] itself at the other one of the two steps compared
 */

/**
 * What a pane shows.
 * @typedef {{note: string, content: Element}} View
 */
