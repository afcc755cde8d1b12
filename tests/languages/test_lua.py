def test_modules_locals_and_globals(check):
    check("""
        === lua/shop/cart.lua
        local M = {}                             -- @symbol M module
        local function early() late() end        -- @calls -
        local function late() end                -- @def late @symbol late function
        function M.add() late() end              -- @def add @symbol M.add function @calls late
        M.clear = function() M.add() end         -- @def clear @calls add
        M.late = late                            -- @references late
        M.sub = { deep = function() end }        -- @def deep deep
        M = wrap(M)
        return M
        === lua/shop/init.lua
        return { open = function() end }         -- @def open
        === lua/shop/json.lua
        === lua/shop/more.lua
        local cart = require("shop.cart")
        local json = require("json")             -- @imports -
        function cart.extra() end                -- @def extra
        function shared() end                    -- @def shared
        function string.trim() end               -- @def trim
        Game = Game or {}
        function Game.start() end                -- @def start
        === lua/shop/old.lua
        module(..., package.seeall)
        function legacy() end                    -- @def legacy
        === bin/main
        #!/usr/bin/env lua5.4
        local cart = require "shop.cart"         -- @imports lua/shop/cart.lua
        local ok, shop = pcall(require, "shop")  -- @imports lua/shop/init.lua
        local clear, insert = cart.clear, table.insert
        clear(insert())                          -- @calls clear @open -
        cart.late(cart.sub.deep(), cart.extra()) -- @calls late deep extra
        shop.open(shared(), ("a"):trim())        -- @calls open shared trim
        Game = Game or {}
        Game.start()                             -- @calls start
        require("shop.old").legacy()             -- @calls legacy
        legacy()                                 -- @calls -
        cart[name]()                             -- @calls -
        local function run(cart, shared)
          cart.add(shared())                     -- @calls - @open add shared
        end
        do local cart = {} end
        cart.add()                               -- @calls add
    """)


def test_classes_made_with_metatables(check):
    check("""
        === animal.lua
        ---@class zoo.Animal
        local Animal = {}                        -- @def Animal @symbol Animal class
        Animal.__index = Animal
        local Voice = {}
        function Voice:play() end                -- @def play
        function Voice:new(o)                    -- @def voice_new
          o = o or {}
          setmetatable(o, self)
          self.__index = self
          return o
        end
        local Bark = Voice:new()                 -- @extends animal.lua#Voice
        function Bark:play() end                 -- @def bark @overrides play
        function Animal.new()                    -- @def new
          local self = setmetatable({}, Animal)
          self.voice = Voice:new()
          return self
        end
        function Animal:speak()                  -- @def speak @symbol Animal.speak method
          self.voice:play()                      -- @calls play
          Bark:new():play()                      -- @calls voice_new bark
        end
        function Animal:eat() end                -- @def eat
        return Animal
        === dog.lua
        local Animal = require("animal")
        local Dog = setmetatable({}, { __index = Animal })    -- @def Dog @extends Animal
        function Dog.new()                       -- @def dog_new
          return setmetatable({}, { __index = Dog })
        end
        function Dog:speak()                     -- @def dog_speak @overrides speak
          Animal.speak(self)                     -- @calls speak
          self:eat()                             -- @calls eat
        end
        Dog.new():speak()                        -- @calls dog_new dog_speak
        Animal.new():speak()                     -- @calls new speak
        local Cat = Animal:extend()              -- @def Cat
        function Cat:speak() Cat.super.speak(self) end        -- @calls speak
        Cat():eat()                              -- @calls Cat eat
        local function patched()
          local dog = Dog.new()
          local old = dog.speak
          function dog:speak() old(self) end     -- @calls dog_speak
        end
        local function configure(opts)
          function opts.send() end
          function opts.scroll(self) self:send() end          -- @calls - @open send
        end
        local function unrelated()
          return setmetatable({}, {}):eat()      -- @calls - @open eat
        end
        ---@param all zoo.Animal[]
        local function feed(all, other)
          for _, each in ipairs(all) do each:eat() end        -- @calls eat
          other:eat()                            -- @calls - @open eat
        end
    """)


def test_broken_syntax_costs_only_the_construct(check):
    check("""
        === m.lua
        local function first() end               -- @def first
        local x += 1
        local function second() first() end      -- @calls first
    """)
