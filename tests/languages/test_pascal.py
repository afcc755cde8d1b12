"""Pascal's units, classes and forms."""


def test_units_are_searched_from_the_last_in_any_letter_case(check, client):
    root = check("""
        === lib/First.pas
        unit First;
        interface
        uses Far;
        { Rounds a price. }
        function Round2(Price: Double): Double;
        procedure Log(const Text: string); overload;
        procedure Log(Count: Integer); overload;
        procedure Shared;
        implementation
        procedure Secret; begin end;
        function Round2(Price: Double): Double;             // @def round @symbol Round2 function
        begin Round2 := Price end;                          // @calls - @references -
        procedure Log(Count: Integer); begin end;           // @def log_count
        procedure Log(const Text: string); begin end;       // @def log_text
        procedure Shared; begin end;                        // @def first_shared
        end.
        === lib/Far.pas
        unit Far; interface procedure Distant; implementation procedure Distant; begin end; end.
        === lib/second.unit2.pas
        unit Second.Unit2;
        interface
        procedure Shared;
        function Clock: Integer;
        type TSize = (Small);                               // @def small Small
        {$SCOPEDENUMS ON}
        type TKind = (Application);
        type TLines = TStringList;
        implementation
        procedure Shared; begin end;                        // @def second_shared
        {$IFDEF MSWINDOWS}
        function Clock: Integer; begin end;
        {$ELSE}
        function Clock: Integer; begin end;                 // @def clock
        {$ENDIF}
        end.
        === old/First.pas
        unit First; interface procedure Shared; implementation end.
        === App.dpr
        program App;
        uses SysUtils,
          FIRST in 'lib\\First.pas',                        // @imports lib/First.pas
          Second.Unit2;                                     // @imports lib/second.unit2.pas
        var Handler: procedure;                             // @def handler
        procedure Local(Clock: Integer);
        begin WriteLn(Clock) end;                           // @calls - @open -
        begin
          shared;                                           // @calls second_shared
          First.Shared;                                     // @calls first_shared
          Second.Unit2.SHARED();                            // @calls second_shared
          Secret; Distant;                                  // @calls -
          Log('a');                                         // @calls log_text
          Log(Clock);                                       // @calls log_count clock
          WriteLn(ROUND2(1):4);                             // @calls round
          Application.Run(Small); TLines.Create;            // @open - @references small lib/second.unit2.pas#TLines
          Handler := Shared;                                // @calls - @references handler second_shared
        end.
    """)
    symbol = next(each for each in client.export(root) if each.get("name") == "Round2")
    assert (symbol["signature"], symbol["doc"]) == ("function Round2(Price: Double): Double", "Rounds a price.")
    assert client.status(root).workspaces[0].details.problems == []


def test_classes_interfaces_generics_and_with(check, client):
    root = check("""
        === Shapes.pas
        unit Shapes;
        interface
        uses Classes, Generics.Collections;
        type
          TShape = class;
          IDrawn = interface                                // @def IDrawn
            procedure Draw;                                 // @def i_draw
          end;
          TShape = class abstract(TInterfacedObject, IDrawn) // @def TShape @implements IDrawn
            function GetNext: TShape;
            constructor Create(Size: Integer); virtual;
            [Test] procedure Check; virtual; final;
            property Color;
            procedure Draw; virtual; abstract;              // @def draw @overrides i_draw
            procedure Add(Other: TShape);
            property Next: TShape read GetNext;             // @def next @references TShape get_next
          end;
          TCircle = class sealed(TShape)                    // @def TCircle @extends TShape
            constructor Create(Size: Integer); override;
            procedure DRAW; override;
            procedure Add(Other: TShape);
          end;
          TBox<T> = class                                   // @def TBox
            function Get: T;
          end;
          TShapeHelper = class helper for TShape
            procedure Spin;
          end;
        implementation
        function TShape.GetNext: TShape; begin end;         // @def get_next
        constructor TShape.Create(Size: Integer);           // @def create @symbol TShape.Create constructor
        begin inherited Create end;                         // @calls - @open -
        procedure TShape.Add(Other: TShape); begin end;     // @def add
        function TBox<T>.Get: T; begin end;                 // @def get
        procedure TShapeHelper.Spin; begin Draw end;        // @def spin @calls draw
        constructor TCircle.Create(Size: Integer);          // @def circle_create @overrides create
        begin inherited; end;                               // @calls create
        procedure TCircle.Add(Other: TShape);               // @def circle_add @overrides -
        begin inherited Add(Other) end;                     // @calls add
        procedure TCircle.Draw;                             // @def circle_draw @overrides draw
        var All: TObjectList<TShape>; Lines: TStringList; Outside: IBag<TShape>;
          Message: string; Pair: record A, B: Integer end;
        begin
          Add(TCircle.Create(1));                           // @calls circle_add TCircle circle_create
          Next.GetNext.Draw;                                // @calls get_next draw
          All[0].Spin; All.Free;                            // @calls spin @open -
          for var Each in All do Each.Add(nil);             // @calls add
          var Box := TBox<TCircle>.Create;                  // @calls TBox
          Box.Get.Draw;                                     // @calls get circle_draw
          TShape(Self).Draw;                                // @calls draw @references TShape
          (Self as IDrawn).Draw;                            // @calls i_draw
          with Next do Add(nil);                            // @calls add
          with Lines do Add('a');                           // @calls - @open Add
          Lines.Add('a');                                   // @calls - @open -
          Outside.First.Draw;                               // @calls - @open Draw
          try except on E: TShape do E.Draw end;            // @calls draw
        end;
        end.
    """)
    assert client.status(root).workspaces[0].details.problems == []


def test_a_forms_events_call_their_handlers(check, client):
    form = """
        === Main.dfm
        inherited MainForm: TMainForm
          Caption = 'OnClick = Unused'
          OnShow = Shown
          object Save: TButton
            Columns = <
              item
                OnChange = Missing
              end>
            OnClick = saveclick
          end
        end
    """
    root = check(f"""{form}
        === Main.pas
        unit Main;
        interface
        type
          TBase = class(TForm) procedure Shown(Sender: TObject); end;
          TMainForm = class(TBase)
            Save: TButton;                                  // @symbol TMainForm.Save field
            procedure SaveClick(Sender: TObject);
            procedure Unused(Sender: TObject);
          end;
        implementation
        end.
    """)
    records = client.export(root)
    assert {(each["source"], each["target"], each["line"]) for each in records if each.get("kind") == "calls"} == {
        ("Main.dfm#MainForm", "Main.pas#TBase.Shown", 3),
        ("Main.dfm#MainForm.Save", "Main.pas#TMainForm.SaveClick", 9),
    }
