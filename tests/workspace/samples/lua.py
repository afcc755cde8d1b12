"""A Lua project in which most edits change where other files' calls lead."""

FILES = {
    "lua/shop/base.lua": [
        "local B = {}\nB.__index = B\nfunction B:new() return setmetatable({}, self) end\n"
        "function B:save() end\nreturn B\n",
        "---@class Base\nlocal B = {}\nfunction B:save() return self end\nreturn B\n",
        'return require("shop.cart")\n',
    ],
    "lua/shop/cart.lua": [
        'local C = require("shop.base"):new()\nfunction C:add() self:save() end\nreturn C\n',
        'local C = setmetatable({}, { __index = require("shop.base") })\nfunction C:save() end\nreturn C\n',
        "return { add = function() return Game end }\n",
    ],
    "lua/shop/init.lua": [
        'return { cart = require("shop.cart") }\n',
        'local cart = require("shop.cart")\nfunction cart.extra() end\nreturn { cart = cart }\n',
        "Game = Game or {}\nfunction Game.stop() end\n",
    ],
    "game.lua": [
        "Game = {}\nfunction Game.start() end\n",
        "function Game.start() end\nfunction shared() end\n",
        "module(...)\nfunction shared() end\n",
    ],
    "main.lua": [
        'local shop = require("shop")\nshop.cart:new():add()\nshop.cart.extra()\nGame.start()\nGame.stop()\nshared()\n',
        '---@param b Base\nlocal function run(b) b:save() end\nrequire("shop.cart"):save()\nrequire("game").shared()\n',
    ],
}
