-- PCL in Neovim: starts `pclc lsp`, and adds :PclRemarks. Vim does not read this file.

local margin = vim.api.nvim_create_namespace('pcl_remarks')

---@type integer? One server has all the buffers.
local server

---@param buffer integer
local function hide_remarks(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, margin, 0, -1)
end

---@param buffer integer
---@param hints { position: { line: integer }, label: string }[]
local function show_remarks(buffer, hints)
  for _, hint in ipairs(hints) do
    local text = { { ' ' .. hint.label, 'Comment' } }
    vim.api.nvim_buf_set_extmark(buffer, margin, hint.position.line, 0, { virt_text = text })
  end
end

-- Not every Neovim has inlay hints of its own.
local function toggle_remarks()
  local buffer = vim.api.nvim_get_current_buf()
  if #vim.api.nvim_buf_get_extmarks(buffer, margin, 0, -1, {}) > 0 then
    return hide_remarks(buffer)
  end
  local tick = vim.api.nvim_buf_get_changedtick(buffer)
  local stop = { line = vim.api.nvim_buf_line_count(buffer), character = 0 }
  vim.lsp.buf_request(buffer, 'textDocument/inlayHint', {
    textDocument = { uri = vim.uri_from_bufnr(buffer) },
    range = { start = { line = 0, character = 0 }, ['end'] = stop },
  }, function(_, hints)
    if hints and vim.api.nvim_buf_is_loaded(buffer) and vim.b[buffer].changedtick == tick then
      hide_remarks(buffer)
      show_remarks(buffer, hints)
      vim.notify(#hints .. ' remarks')
    end
  end)
end

---@param event { buf: integer }
local function attach(event)
  local config = { name = 'pclc', cmd = vim.g.pcl_server or { 'pclc', 'lsp' } }
  if vim.lsp.start then
    vim.lsp.start(config)
  else -- Neovim 0.7
    server = server and vim.lsp.get_client_by_id(server) and server or vim.lsp.start_client(config)
    if server then
      vim.lsp.buf_attach_client(event.buf, server)
    end
  end
  vim.bo[event.buf].omnifunc = 'v:lua.vim.lsp.omnifunc'
  vim.bo[event.buf].tagfunc = 'v:lua.vim.lsp.tagfunc'
  vim.api.nvim_buf_create_user_command(event.buf, 'PclRemarks', toggle_remarks, {})
  vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI' }, {
    buffer = event.buf,
    callback = function() hide_remarks(event.buf) end,
  })
end

vim.api.nvim_create_autocmd('FileType', { pattern = 'pcl', callback = attach })
