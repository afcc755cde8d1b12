// The generic containers of the run-time library, with only the members that pass a project's values on.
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

begin
end.
