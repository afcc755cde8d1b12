"""A Delphi project in which most edits change which unit, ancestor or helper offers a name."""


def unit(name, interface, implementation=""):
    return f"unit {name};\ninterface\n{interface}\nimplementation\n{implementation}\nend.\n"


FILES = {
    "lib/Base.pas": [
        unit("Base", "type TBase = class procedure Save; virtual; end; function Open: TBase;"),
        unit("Base", "type TBase = class procedure Save(A: Integer); end; procedure Open;"),
        unit("Renamed", "type TBase = class function SAVE: TBase; virtual; end;"),
    ],
    "lib/Extra.pas": [
        unit("Extra", "uses Base; type THelp = class helper for TBase procedure Show; end;"),
        unit("Extra", "uses Base; function Open: TBase;", "function Open: TBase; begin Result.Save end;"),
        unit("Base", "type TBase = class procedure Show; end; var Open: TBase;"),
    ],
    "Main.pas": [
        unit(
            "Main",
            "uses Base, Extra; type TMain = class(TBase) procedure Save; override; end;",
            "procedure TMain.Save; begin inherited; Open.Save; with Open do Show end;",
        ),
        unit("Main", "uses Extra, Base; type TMain = class(TBase) end;", "initialization Open; TMain.Create.Show;"),
    ],
    "Main.dfm": ["object Main: TMain\n  OnClose = Save\nend\n", "object Main: TMain\n  OnShow = Show\n"],
    "App.dpr": ["program App; uses Base in 'lib\\Base.pas', Main; begin Open.Save; TMain.Create.Save end.\n"],
}
