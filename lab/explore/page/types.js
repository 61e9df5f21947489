/* The types of the viewer: the data that pclc gives it, what it offers a host, and its insides.
 * In the data, what comes in thousands is an array rather than an object, to keep it small. */
export {};

/* ---- The data ---- */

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
 * @property {string} [graphTrouble] why Graphviz laid out no graph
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
 * @property {boolean} [isScaffolding] it only brought loops into the form that their passes need
 * @property {Remark[]} [remarks]
 */

/** @typedef {[pass: string, line: number, text: string, quad: string, missed: boolean]} Remark */

/**
 * @typedef {object} Check
 * @property {number} line
 * @property {number} column
 * @property {'kept' | 'removed' | 'moved'} fate the worst among its copies
 * @property {Copy[]} copies
 */

/**
 * @typedef {object} Copy
 * @property {string} origin where it stands, and how it came there
 * @property {'kept' | 'removed' | 'moved' | 'spare'} fate a spare is kept in code that stands by
 * @property {string} pass that decided, or ''
 * @property {string} reason
 * @property {number} count of the copies of which all this is true
 */

/**
 * `loop` is the header of the innermost loop, and `outer` that of the next. -1 is none.
 * @typedef {[id: number, successors: number[], idom: number, loop: number, outer: number,
 *            name?: string]} GraphNode
 */

/**
 * @typedef {object} Graph
 * @property {GraphNode[]} nodes
 * @property {string} [dot] for Graphviz, if it has yet to be asked
 * @property {boolean} [isVital] it goes first, if there is no time to ask for all
 * @property {string} [plain] Graphviz's answer
 */

/**
 * As in codegen/trace.h. The place of a value that is kept in the frame is ''.
 * @typedef {[text: string, line: number, quad: number]} Instruction
 * @typedef {[holder: number, place: string, from: number, to: number]} Stay
 * @typedef {{assembly: Instruction[], selected: Instruction[], holds: string[], stays: Stay[]}}
 *     Machine
 */

/* ---- The viewer, as its host sees it ---- */

/**
 * @typedef {object} Host
 * @property {string} styles the text of viewer.css
 * @property {(dot: string) => Promise<string>} [layOut] gives Graphviz's `plain` output
 * @property {boolean} [hasSource] the host shows the source, and settles the theme and text size
 * @property {boolean} [ownsKeys] the viewer is the whole page, so it hears keys without the focus
 * @property {(lines: number[], isHeld: boolean) => void} [onMark] the reader points at these lines
 * @property {(view: ViewState, isJump: boolean) => void} [onView] the reader has changed the view.
 *     A jump is worth an entry in the browser's history
 */

/** @typedef {Record<string, string>} ViewState all that the reader has chosen: see view.js */

/**
 * None of these calls the host's `onMark` or `onView`.
 * @typedef {object} Viewer
 * @property {(page: Page) => void} update shows new data, and keeps as much of the view as it can
 * @property {() => ViewState} getView
 * @property {(view: ViewState) => void} setView what is missing or wrong gets its usual value
 * @property {(line: number | undefined) => void} markLine holds a source line, and goes to its code
 * @property {(theme: 'light' | 'dark') => void} setTheme unless the reader has chosen one
 * @property {() => void} destroy
 */

/* ---- Inside ---- */

/**
 * One mounted viewer.
 * @typedef {object} App
 * @property {ShadowRoot} root
 * @property {Host} host
 * @property {Page} page
 * @property {State} state
 * @property {string} theme the host's
 * @property {Pane[]} panes hidden ones too
 * @property {Subject} marked what is held, or else pointed at
 * @property {Map<string, string>} layouts the host's answers, by question
 * @property {boolean} isLayingOut
 * @property {() => void} onLayout
 * @property {AbortSignal} signal ends the listeners
 */

/**
 * @typedef {object} State
 * @property {string} unit
 * @property {number} side the configuration that the timeline shows
 * @property {string[]} steps by side, the name of a Stage
 * @property {string} query
 * @property {Set<string>} panes
 * @property {Map<string, number>} widths of the panes that were resized, by their keys
 * @property {Set<number>} unfolded runs of idle passes, by their first step
 * @property {number} graphZoom
 * @property {number} textZoom
 * @property {string} theme '' for the host's
 * @property {Subject} held what stays marked
 */

/** @typedef {Record<string, string | undefined>} Subject what is pointed at: see linking.js */

/**
 * A step with all that follows from it.
 * @typedef {object} Stage
 * @property {string} pass
 * @property {string} name such as `licm.2`, for that pass's second run
 * @property {Remark[]} remarks
 * @property {boolean} hasChanges
 * @property {'up' | 'down'} [scaffolding] it only gave loops their form, or only undid that
 * @property {Line[]} lines the listing after it, with what it removed still in place
 * @property {Record<string, number>} counts of quadruples, by fate
 * @property {string[]} touched the old and new texts of the rows that it changed in any way
 * @property {Graph} graph
 */

/**
 * The rows at one step. Each array but `rows` has an entry for each place, down the page.
 * @typedef {object} Listing
 * @property {Row[]} rows the configuration's
 * @property {number[]} indices in `rows`
 * @property {Int32Array} slots the same at every step, and below `slotCount`
 * @property {Int32Array} blocks
 * @property {number} slotCount
 */

/**
 * What is known of a row or a node before it is made: see sheets.js.
 * @typedef {object} Facts
 * @property {number[]} lines in the source
 * @property {string} [quad] as in its `data-quad`
 * @property {string} [block] as in its `data-block`
 * @property {string} [code] in which names are mentioned
 * @property {boolean} [isChanged]
 * @property {boolean} [isFound] by the search
 * @property {boolean} [isCurrent] it is the subprogram on view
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
 * In points, with y upwards.
 * @typedef {object} Layout
 * @property {number[]} size width and height
 * @property {number[][]} boxes id, the centre's x and y, width, height
 * @property {number[][]} curves from, to, then the x and y of each control point
 */

/**
 * @typedef {object} PaneKind
 * @property {string} id
 * @property {string} title
 * @property {number} width in shares of the row
 * @property {'program' | 'unit' | 'step'} follows for 'program', both configurations share it
 * @property {(app: App, side: number, stage: Stage) => Contents | undefined} draw gives nothing
 *     while it waits for a layout
 * @property {boolean} [zooms]
 */

/**
 * @typedef {object} Pane
 * @property {PaneKind} kind
 * @property {number} side
 * @property {string} key the kind's id, with a 2 after it on the second side
 * @property {HTMLElement} element
 * @property {HTMLElement} area the part that scrolls
 * @property {unknown[]} shown all that its contents were made from
 * @property {string} [unit] the one that it was last scrolled to
 */

/** @typedef {{note: string, content: Element}} Contents of a pane */
/** @typedef {Record<string, string | number | undefined>} Attributes */
/** @typedef {Node | string | (Node | string)[]} Children */
