# A literal array needs a type to keep its items in. All other built-in classes are simply outside.
class Array; end
