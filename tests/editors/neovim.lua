-- A student's session in Neovim, on p.pcl, through Neovim's own client. editors_test.c starts it.

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect(found) .. ' is not ' .. vim.inspect(wanted))
end

local function await(what, condition)
  assert(vim.wait(20000, condition, 5), 'no ' .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, 'utf-16')
  params.context = { includeDeclaration = true }
  local _, answer = next(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, 20000))
  return assert(answer).result
end

local function await_diagnostics(count)
  await(count .. ' diagnostics', function() return #vim.diagnostic.get(0) == count end)
end

local function mend_a_misspelling()
  await_diagnostics(1)
  local diagnostic = vim.diagnostic.get(0)[1]
  expect(line(diagnostic.lnum + 1):sub(diagnostic.col + 1, diagnostic.end_col), 'cont')
  go_to('cont')
  vim.ui.select = function(items, _, choose) choose(items[1]) end
  vim.lsp.buf.code_action()
  await_diagnostics(0)
  expect(line(4), '  (* αρχή 😀 *) count := readInteger(); i := 0;')
end

local function look_around()
  go_to('😀 \\*) \\zscount')
  assert(ask('hover').contents.value:find('var count : integer', 1, true))
  expect(#ask('references'), 3)
  expect(#ask('documentSymbol')[1].children, 3)
  vim.lsp.buf.definition()
  await('jump', function() return vim.fn.line('.') == 2 end)
  expect(vim.fn.expand('<cword>'), 'count')
end

local function rename()
  go_to('count')
  vim.lsp.buf.rename('total')
  await('renaming', function() return line(4):find('😀 %*%) total := ') end)
  expect(line(6), '  writeInteger(a[total])')
end

local function show_remarks()
  local margin = vim.api.nvim_create_namespace('pcl_remarks')
  local function marks() return vim.api.nvim_buf_get_extmarks(0, margin, 0, -1, { details = true }) end
  vim.cmd('PclRemarks')
  await('remarks', function() return #marks() == 2 end)
  assert(marks()[1][4].virt_text[1][1]:find('vectorised the loop'))
  assert(marks()[2][4].virt_text[1][1]:find('a[total]: check kept', 1, true))
  vim.cmd('PclRemarks')
  expect(marks(), {})
end

local function type_half_a_call()
  vim.fn.append(3, '  (* ώ *) readString(1, t ')
  await_diagnostics(1)
  go_to('1, t\\zs')
  expect(ask('signatureHelp').activeParameter, 1)
  assert(vim.tbl_contains(vim.tbl_map(function(item) return item.label end, ask('completion')), 'total'))
  vim.cmd('4delete')
  await_diagnostics(0)
end

local is_done, failure = xpcall(function()
  mend_a_misspelling()
  look_around()
  rename()
  show_remarks()
  type_half_a_call()
  vim.cmd('write')
end, debug.traceback)
io.stdout:write(is_done and 'done' or tostring(failure))
vim.cmd('qall!')
