// The generic containers of the run-time library and Spring4D, with only the members that pass a project's values on.
program Prelude;

type
  TArray<T> = array of T;
  TFunc<T> = reference to function: T;

  TPair<K, V> = record
    Key: K;
    Value: V;
  end;

  TEnumerator<T> = class
    Current: T;
  end;

  TEnumerable<T> = class
    function GetEnumerator: TEnumerator<T>;
    function ToArray: TArray<T>;
  end;

  TList<T> = class(TEnumerable<T>)
    function First: T;
    function Last: T;
    function Extract(Value: T): T;
    property Items[Index: Integer]: T read Get; default;
  end;

  TQueue<T> = class(TEnumerable<T>)
    function Peek: T;
    function Dequeue: T;
    function Extract: T;
  end;

  TStack<T> = class(TEnumerable<T>)
    function Peek: T;
    function Pop: T;
    function Extract: T;
  end;

  TDictionary<K, V> = class(TEnumerable<TPair<K, V>>)
    Keys: TEnumerable<K>;
    Values: TEnumerable<V>;
    property Items[Key: K]: V read Get; default;
  end;

  TObjectList<T> = class(TList<T>) end;
  TObjectQueue<T> = class(TQueue<T>) end;
  TObjectStack<T> = class(TStack<T>) end;
  TObjectDictionary<K, V> = class(TDictionary<K, V>) end;
  TFPGList<T> = class(TList<T>) end;
  TFPGObjectList<T> = class(TList<T>) end;

  IEnumerable<T> = class(TEnumerable<T>)
    function First: T;
    function FirstOrDefault: T;
    function Last: T;
    function Where(Test: Pointer): IEnumerable<T>;
  end;

  IList<T> = class(IEnumerable<T>)
    property Items[Index: Integer]: T read Get; default;
  end;

  IReadOnlyList<T> = class(IList<T>) end;
  ISet<T> = class(IEnumerable<T>) end;
  IQueue<T> = class(TQueue<T>) end;
  IStack<T> = class(TStack<T>) end;
  IDictionary<K, V> = class(TDictionary<K, V>) end;

// The commonest sources of an argument, whose types choose among overloads.
function Format(Pattern: string; Values: array of const): string; external;
function IntToStr(Value: Integer): string; external;
function Trim(Text: string): string; external;
function Length(Value: Pointer): Integer; external;

begin
end.
