-- Measures the CPU time of a server step with and without dropped items.
local count = tonumber(core.settings:get("items"))
local speed = tonumber(core.settings:get("speed"))

-- Two nodes apart, the items are beyond Luanti's merge radius, so their number holds.
local GAP, RIM, FLOOR = 2, 48, 4
local across = math.ceil(math.sqrt(count))
local far = math.ceil((across * GAP + 2 * RIM) / 16) * 16 - 1
local low, high = vector.new(0, 0, 0), vector.new(far, 15, far)

core.register_node("peer:ice", {groups = {slippery = 1000}})
core.register_craftitem("peer:item", {})

local function lay_ice()
    local emerged = false
    core.emerge_area(low, high, function(_, _, left) emerged = emerged or left == 0 end)
    while not emerged do coroutine.yield() end
    local map = VoxelManip(low, high)
    local first, last = map:get_emerged_area()
    local nodes, ice = map:get_data(), core.get_content_id("peer:ice")
    for index in VoxelArea:new({MinEdge = first, MaxEdge = last}):iter(0, FLOOR, 0, far, FLOOR, far) do
        nodes[index] = ice
    end
    map:set_data(nodes)
    map:write_to_map(false)
    for x = 0, far, 16 do
        for z = 0, far, 16 do assert(core.forceload_block(vector.new(x, 0, z), true)) end
    end
end

local function drop_items()
    math.randomseed(1)
    for index = 0, count - 1 do
        local x, z = RIM + GAP * (index % across), RIM + GAP * math.floor(index / across)
        local item = assert(core.add_item(vector.new(x, FLOOR + 0.75, z), "peer:item"))
        local heading = 2 * math.pi * math.random()
        item:set_velocity(vector.new(speed * math.cos(heading), 0, speed * math.sin(heading)))
    end
end

local function count_moving()
    local moving = 0
    for _, entity in pairs(core.luaentities) do
        local velocity = entity.object:get_velocity()
        if velocity and velocity.x ^ 2 + velocity.z ^ 2 > 0.01 then moving = moving + 1 end
    end
    return moving
end

-- os.clock is the CPU time of all the process's threads.
local function step_ms(seconds)
    local deadline, started, steps = core.get_us_time() + 1e6 * seconds, os.clock(), 0
    while core.get_us_time() < deadline or steps < 5 do
        coroutine.yield()
        steps = steps + 1
    end
    return 1000 * (os.clock() - started) / steps
end

local script = coroutine.wrap(function()
    lay_ice()
    step_ms(2.5) -- force-loaded blocks take two seconds to become active
    local empty_ms = step_ms(2)
    drop_items()
    step_ms(2)
    local full_ms = step_ms(6)
    print(string.format("RESULT %f %f %d", empty_ms, full_ms, count_moving()))
    io.flush()
    core.clear_objects({mode = "quick"})
    core.request_shutdown()
    while true do coroutine.yield() end
end)
core.register_globalstep(function() script() end)
