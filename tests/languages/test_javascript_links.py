"""CommonJS, prototypes and JSDoc."""


def test_commonjs_exports(check):
    check("""
        === round.js
        module.exports = function roundHalf() {};            // @def round
        module.exports.up = () => {};                        // @def up
        === tax.cjs
        exports.add = function () {                          // @def add
          exports.remove();                                  // @calls remove
        };
        module.exports.remove = () => {};                    // @def remove
        === shipping/index.js
        function flatRate() {}                               // @def flat
        function secret() {}
        module.exports = { quote: flatRate, ...require("../tax.cjs") };
        === main.js
        const round = require("./round");                    // @imports round.js
        const { add, remove: strip } = require("./tax.cjs"); // @references add remove
        const shipping = require("./shipping");
        const path = require("node:path");
        round(); round.up(); add(); strip();                 // @calls round up add remove
        shipping.quote(); shipping.add();                    // @calls flat add
        shipping.secret();                                   // @calls - @open secret
        path.join();                                         // @calls - @open -
        let lazy;
        function late() { lazy = lazy || require("./round"); lazy(); }   // @calls round
        === modern.mjs
        import round from "./round.js";
        import shipping, { quote } from "./shipping/index.js";
        round(); quote(); shipping.remove();                 // @calls round flat remove
    """)


def test_prototypes_and_their_inheritance(check):
    check("""
        === shape.js
        Shape.prototype.area = function () {};               // @def area @symbol Shape.area method
        function Shape() { this.pen = new Pen(); }           // @def Shape
        Shape.unit = function () {};                         // @def unit
        function Pen() {}
        Pen.prototype = { draw() { this.lift(); }, lift: function () {} };   // @def draw draw @calls shape.js#Pen.lift
        module.exports = Shape;
        === square.js
        const Shape = require("./shape");
        function Square() { Shape.call(this); }              // @def Square @calls Shape
        Square.prototype = Object.create(Shape.prototype);   // @extends Shape
        Square.prototype.area = function () {                // @def square_area @overrides area
          this.pen.draw();                                   // @calls draw
          Shape.prototype.area.apply(this, arguments);       // @calls area
          [1].forEach(function () { this.area(); });         // @calls -
        };
        Shape.prototype.grow = function () {};               // @def grow
        function Circle() {}
        require("util").inherits(Circle, Shape);
        const square = new Square();                         // @instantiates Square
        square.area(); square.grow(); Shape.unit();          // @calls square_area grow unit
        square.unit();                                       // @calls -
        const circle = new Circle();
        circle.area();                                       // @calls area
    """)


def test_objects_gain_members_by_assignment(check):
    check("""
        === app.js
        var app = exports = module.exports = {};
        app.init = function () {                             // @def init
          this.listen();                                     // @calls listen
        };
        app.listen = function () {};                         // @def listen
        var response = Object.create(require("http").ServerResponse.prototype);
        response.send = function () {};                      // @def send
        response.send();                                     // @calls send
        function wire(socket) { socket.listen = function () {}; socket.listen(); }   // @calls -
        const operator = { call() {} };                      // @def call call
        operator.call(1);                                    // @calls call
        === main.js
        require("./app").init();                             // @calls init
    """)


def test_jsdoc_gives_types(check):
    check("""
        === disk.js
        module.exports = class Disk { save() {} };           // @def disk save
        === main.js
        /** @typedef {import("./disk")} Disk */
        /** @import Drive from "./disk" */
        /**
         * @typedef {Object} Job
         * @property {Disk[]} disks
         */
        function Cloud() {}
        Cloud.prototype.save = function () {};               // @def cloud
        /**
         * @template T
         * @param {function(Disk): T} make
         * @returns {T}
         */
        function apply(make) {}                              // @def apply
        /**
         * @param {?Job} job
         * @param {Object} options
         * @param {Cloud} options.cloud
         * @param {Drive} [drive]
         * @param {*} other
         */
        function run(job, { cloud }, drive, other) {
          job.disks[0].save();                               // @calls disk
          cloud.save();                                      // @calls cloud
          drive.save();                                      // @calls disk
          other.save();                                      // @calls -
          const cast = /** @type {Cloud} */ (other);
          cast.save();                                       // @calls cloud
          apply((disk) => disk).save();                      // @calls apply disk
          return { /** @type {Disk} */ made: apply() };      // @calls apply
        }
        === typed.ts
        /** @param {import("./disk")} disk */
        export function f(disk) { disk.save(); }             // @calls -
    """)


def test_jsx_and_flow_annotations(check):
    check("""
        === card.jsx
        export default function Card() { return <div />; }   // @def Card
        === page.js
        import Card from "./card";
        class Store { load(): void {} }                      // @def load load
        export function Page(store: Store) {
          store.load();                                      // @calls load
          return <Card />;                                   // @calls Card
        }
    """)
