"""What a call means: which overload, with which type arguments, to what result.

Invariant: an overload is chosen without looking into the callbacks among the arguments, since
their parameters get their types from the choice.
"""

from cgd.facts import Call, Calling, Defined, Is, Role, Takes
from cgd.link import keys
from cgd.link.memo import memoised
from cgd.link.types import Inferred, Types, mentions_variables
from cgd.semantics.arguments import Passed, pair, passes_receiver
from cgd.semantics.library import Supplied
from cgd.semantics.rules import Fit
from cgd.semantics.values import EXTERNAL, Class, Declared, External, Function, Instance, Unit, Value, Values, union

NO_ARGUMENTS = Call(None, 0, 0)
_MISFIT = Fit.NEVER * 1000
_REST_PENALTY = Fit.NEVER // 10


class Calls(Types):
    @memoised
    def result_of(self, symbol: Declared) -> Values:
        self.memo.used.append(keys.result(symbol))
        return self.evaluate(symbol.unit, symbol.symbol.result)

    @memoised
    def returned_by(self, symbol: Declared) -> Values:
        self.memo.used.append(keys.returned(symbol))
        return self.evaluate(symbol.unit, symbol.symbol.returned)

    @memoised
    def _declared_parameter(self, symbol: Declared, index: int) -> Values:
        return self.evaluate(symbol.unit, symbol.symbol.parameters[index].type)

    def parameter_of(self, function: Function, index: int) -> Values:
        parameters = function.symbol.symbol.parameters
        if index >= len(parameters):
            if not parameters or not parameters[-1].takes & Takes.REST:
                return ()
            index = len(parameters) - 1
        return self.substitute(self._declared_parameter(function.symbol, index), function.variables, function.receiver)

    def callees_of(self, unit: Unit, call: Call) -> Values:
        return self.choose(unit, self.evaluate(unit, call.callee, call.role), call)

    def choose(self, unit: Unit, callees: Values, call: Call) -> Values:
        if len(callees) == 1 and not isinstance(callees[0], Instance):
            return callees
        if (own := unit.rules.choose(self, unit, callees, call)) is not None:
            return own
        chosen: list[Value] = []
        rivals: dict[tuple[Value | None, str], list[Function]] = {}
        for callee in union(map(self.as_callable, callees)):
            if isinstance(callee, Function) and callee.symbol.flags & Is.OVERLOAD:
                rivals.setdefault((callee.receiver, callee.symbol.symbol.name), []).append(callee)
            else:
                chosen.append(callee)
        for overloads in rivals.values():
            chosen += self._best_overload(unit, overloads, call)
        return tuple(chosen)

    def as_callable(self, value: Value) -> Values:
        return value.symbol.unit.rules.as_function(self, value) if isinstance(value, Instance) else (value,)

    def _best_overload(self, unit: Unit, overloads: list[Function], call: Call) -> Values:
        if len(overloads) > 1:
            overloads = [each for each in overloads if pair(each, call)[1] is None] or overloads
        if len(overloads) == 1:
            return (overloads[0],)
        costs = [self._cost(unit, overload, call) for overload in overloads]
        lowest = min(costs)
        best = [overload for overload, cost in zip(overloads, costs, strict=True) if cost == lowest]
        return (best[0],) if len(best) == 1 else unit.rules.break_tie(self, best)

    def _cost(self, unit: Unit, function: Function, call: Call) -> int:
        passed, misfit = pair(function, call)
        if misfit:
            return _MISFIT
        cost = _REST_PENALTY if any(each.takes & Takes.REST for each in function.symbol.symbol.parameters) else 0
        for _, argument, index in passed:
            parameters = self.parameter_of(function, index)
            fits = [unit.rules.fit(self, value, each) for value in self.evaluate(unit, argument) for each in parameters]
            cost += min(fits, default=Fit.UNSURE)
        return cost

    def takes(self, unit: Unit, callees: Values, call: Call) -> bool:
        """Whether any callee may take a call's arguments."""
        return any(
            not isinstance(each, Function) or unit.rules.applies(self, unit, each, call)
            for each in callees or (EXTERNAL,)
        )

    def paired(self, function: Function, call: Call) -> list[Passed] | None:
        passed, misfit = pair(function, call)
        return None if misfit else passed

    def may_take(self, unit: Unit, function: Function, call: Call) -> bool:
        return self._cost(unit, function, call) < Fit.NEVER

    def constructors(self, unit: Unit, callee: Class, call: Call) -> Values:
        name = callee.symbol.unit.rules.constructor
        if not name:
            return ()
        found = self.members(Instance(callee.symbol, callee.arguments), name, Role.CALLABLE)
        return self.choose(unit, self.values_of(found, Role.CALLABLE), call)

    def apply(self, unit: Unit, callees: Values, call: Call | None = None) -> Values:
        call = call or NO_ARGUMENTS
        return self.results(unit, self.choose(unit, callees, call), call)

    def results(self, unit: Unit, chosen: Values, call: Call) -> Values:
        if len(chosen) < 2:
            return chosen and self._result(unit, chosen[0], call)
        return union(self._result(unit, callee, call) for callee in chosen)

    def _result(self, unit: Unit, callee: Value, call: Call) -> Values:
        match callee:
            case Function() if call.how == Calling.NEW and not callee.symbol.flags & Is.HIDDEN:
                return (Instance(callee.symbol),)
            case Function():
                return self._function_result(unit, callee, call)
            case Class():
                return self._new_instance(unit, callee, call)
            case External():
                library = self.library_of(unit, callee)
                if library and (known := library.called(self, unit, callee, call)) is not None:
                    return known
                return self.instances((callee,)) if call.how == Calling.NEW else unit.rules.external_result(callee)
        return ()

    def _function_result(self, unit: Unit, function: Function, call: Call) -> Values:
        results = self.result_of(function.symbol)
        if not results:
            return ()
        variables, receiver = function.variables, function.receiver
        if passes_receiver(function) and call.arguments:
            given = self.evaluate(unit, call.arguments[0])
            receiver = given[0] if len(given) == 1 and isinstance(given[0], Instance) else receiver
        if (call.arguments or call.keywords) and mentions_variables(results):
            variables += tuple(self._inferred(unit, function, call).items())
        return self.substitute(results, variables, receiver)

    def _new_instance(self, unit: Unit, callee: Class, call: Call) -> Values:
        if callee.arguments or not callee.symbol.symbol.type_parameters or callee.symbol.flags & Is.TYPE_ALIAS:
            return self.instances((callee,))
        inferred: Inferred = {}
        for constructor in self.constructors(unit, Class(callee.symbol, self.own_arguments(callee.symbol)), call):
            if isinstance(constructor, Function):
                inferred |= self._inferred(unit, constructor, call)
        arguments = tuple(inferred.get(variable, ()) for variable in self.type_parameters(callee.symbol))
        return (Instance(callee.symbol, arguments if inferred else (), callee.is_this),)

    def _inferred(self, unit: Unit, function: Function, call: Call, before: int | str | None = None) -> Inferred:
        """Infer type variables from the arguments; for a callback's sake, from no callback after it."""
        inferred: Inferred = {}
        reached = False
        if passes_receiver(function) and call.arguments and (subject := function.symbol.symbol.subject):
            self.infer(self.evaluate(function.symbol.unit, subject), self.evaluate(unit, call.arguments[0]), inferred)
        for place, argument, index in pair(function, call)[0]:
            reached = reached or place == before
            if place != before and not (reached and isinstance(argument, Defined)):
                declared = self.parameter_of(function, index)
                if mentions_variables(declared):
                    self.infer(declared, self.evaluate(unit, argument), inferred)
        return inferred

    @memoised
    def expected(self, unit: Unit, call: Call, argument: int | str) -> Values:
        found: list[Values] = []
        for callee in self.callees_of(unit, call):
            if type(callee) is Supplied and callee.library.handed(self, callee):
                found.append((callee,))  # It stands for its callback.
            for function in self.constructors(unit, callee, call) if isinstance(callee, Class) else (callee,):
                if not isinstance(function, Function):
                    continue
                for place, _, index in pair(function, call)[0]:
                    if place == argument:
                        declared = self.parameter_of(function, index)
                        inferred = (
                            self._inferred(unit, function, call, argument) if mentions_variables(declared) else {}
                        )
                        found.append(self.substitute(declared, tuple(inferred.items())))
        return union(found)
