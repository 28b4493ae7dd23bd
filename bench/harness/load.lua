-- Sends one workload and checks every answer, on one wrk thread. Its argument is a Lua file that returns:
--   bodies                  requests that are sent in turn, or else
--   template                a request with %s for an id that never repeats, or for a user's key
--   users                   with a template: the file of keys and tokens
--   cycle                   with users: how many of them take turns. Without it none comes twice.
--   ids                     with users: what fills the template's second %s, in turn. Without them the key does.
--   answers                 the right answer to each of the bodies, or to all, or else
--   before, pattern, after  an answer with one part that varies
--   answerOf                with a cycle: the position in answers of each user's own
--   followUp                a request that a holder of shopTokens sends for each right answer, with the part
--                           that varied for each %s. followUpAnswer is its right answer, likewise.
--   first                   where in the sequence this run begins
--   placesChange            with answers: take any number of places remaining, where they say 0
--   anyOrder                take any of the answers for any request, as a server of fixed bytes needs

local load, next_request
local is_right
local awaited = {} -- For each right answer, the requests that are waiting for it.
local unfollowed = {} -- The varying parts whose follow-up has not been sent.
local thread

-- Globals, because done() runs in another Lua state and can fetch nothing else.
sent, right, wrong, failed, sample, began = 0, 0, 0, 0, "", 0

local function post(body, name, value)
  local headers = { ["Content-Type"] = "application/json" }
  if name then headers[name] = value end
  return wrk.format("POST", nil, headers, body)
end

-- Signed-out requests come from so many addresses that each stays far below its rate limit. 198.18.0.0/15 is set
-- aside for benchmarks.
local CALLERS = 5000
local function address_of(n) return string.format("198.18.%d.%d", math.floor(n % CALLERS / 256), n % CALLERS % 256) end

local function listed()
  local requests = {}
  for i = 0, math.ceil(CALLERS / #load.bodies) * #load.bodies - 1 do
    requests[i + 1] = post(load.bodies[i % #load.bodies + 1], "X-Forwarded-For", address_of(i))
  end
  return function(n) return requests[n % #requests + 1] end
end

-- Below, every body has one length, so the whole of it can be a format made once.
local function absent_ids()
  local id = "00000000-0000-4000-8000-000000000000"
  local format = post(load.template:format(id), "X-Forwarded-For", "%s"):gsub(id:gsub("%-", "%%-"), "%%08x-0000-4000-8000-%%012x")
  return function(n) return format:format(address_of(n), n * 40503001 % 2 ^ 32, n) end
end

local function signed_in()
  local users = assert(io.open(load.users))
  local line = users:read()
  local key_length = line:find(" ") - 1
  local blank = ("K"):rep(key_length)
  local format = post(load.template:format(blank, blank), "Authorization", "Bearer %s"):gsub(blank, "%%s")
  users:seek("set", load.first % (load.cycle or 2 ^ 52) * (#line + 1))
  return function(n)
    if load.cycle and n % load.cycle == 0 then users:seek("set", 0) end
    line = assert(users:read(), "wrk has run out of users")
    local key = line:sub(1, key_length)
    return format:format(line:sub(key_length + 2), key, load.ids and load.ids[n % #load.ids + 1] or key)
  end
end

local function follow_up(id)
  awaited[load.followUpAnswer:format(id)] = 1
  return post(load.followUp:format(id, id), "Authorization", "Bearer " .. load.shopTokens[sent % #load.shopTokens + 1])
end

local function without_places(body)
  local _, before = body:find('"remaining":', 1, true)
  local after = before and body:find(",", before, true)
  return after and tonumber(body:sub(before + 1, after - 1)) and body:sub(1, before) .. "0" .. body:sub(after)
end

-- wrk does not say which request an answer belongs to, so it must be one that some request is waiting
-- for. Lua interns strings, which makes comparing a whole body one table look-up.
local function exact()
  local known = {}
  for _, answer in ipairs(load.answers) do
    known[answer], known[answer .. "\n"], awaited[answer] = answer, answer, 0
  end
  return function(body)
    local answer = known[load.placesChange and without_places(body) or body]
    if not answer then return false end
    if awaited[answer] == 0 then return load.anyOrder end
    awaited[answer] = awaited[answer] - 1
    return true
  end
end

local function matching()
  local rest = "^(" .. load.pattern .. ")" .. load.after:gsub("%p", "%%%0") .. "\n?$"
  return function(body) return body:sub(1, #load.before) == load.before and body:match(rest, #load.before + 1) end
end

local function following(varied)
  return function(body)
    local id = varied(body)
    if id then
      table.insert(unfollowed, id)
      return true
    end
    local answer = body:gsub("\n$", "")
    local was_awaited = awaited[answer]
    awaited[answer] = nil
    return was_awaited
  end
end

function setup(only)
  thread = only
end

function init(args)
  load = dofile(args[1])
  next_request = load.bodies and listed() or load.users and signed_in() or absent_ids()
  is_right = load.answers and exact() or matching()
  if load.followUp then is_right = following(is_right) end
  began = os.clock()
end

function request()
  local n = load.first + sent
  sent = sent + 1
  if #unfollowed > 0 then return follow_up(table.remove(unfollowed)) end
  -- wrk makes one request only to inspect it. With the second, the load has really begun.
  if sent == 2 then
    print("began")
    io.flush()
  end
  if load.answers then
    local answer = load.answers[load.answerOf and load.answerOf[n % load.cycle + 1] or n % #load.answers + 1]
    awaited[answer] = awaited[answer] + 1
  end
  return next_request(n)
end

function response(status, _, body)
  if status == 200 and is_right(body) then
    right = right + 1
    return
  end
  if status ~= 200 or body:find('"errors"', 1, true) then failed = failed + 1 else wrong = wrong + 1 end
  if sample == "" then sample = status .. " " .. body:sub(1, 400):gsub("%s+", " ") end
end

function done(summary, latency)
  local errors = summary.errors
  local lost = errors.connect + errors.read + errors.write + errors.timeout
  print(string.format(
    'result {"sent":%d,"right":%d,"wrong":%d,"failed":%d,"seconds":%f,"p99Ms":%f,"cpuSeconds":%f}',
    thread:get("sent"), thread:get("right"), thread:get("wrong"), thread:get("failed") + lost,
    summary.duration / 1e6, latency:percentile(99) / 1e3, os.clock() - thread:get("began")))
  print("sample " .. thread:get("sample"))
end
