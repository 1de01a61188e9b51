//! Agent tables as people save them.

use std::fmt::Write;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use volery::scene::Rows;
use volery_io::{MAX_TABLE_BYTES, read_agents, read_walkers};

const ROWS: [f64; 8] = [1.5, 20.0, -0.25, 4.0, 300.125, 6.0, 7.0, 0.5];

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<f64>, String> {
    read_with(|path| read_agents(path, 2), bytes)
}

/// The table's numbers, or its error from the file's name on.
fn read_with(
    reader: fn(&Path) -> volery_io::Result<Rows>,
    bytes: impl AsRef<[u8]>,
) -> Result<Vec<f64>, String> {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    let path = folder.path().join("start.csv");
    std::fs::write(&path, bytes).expect("there is room for a file");
    match reader(&path) {
        Ok(rows) => Ok(rows.iter().flatten().copied().collect()),
        Err(error) => Err(error.to_string()[folder.path().as_os_str().len() + 1..].into()),
    }
}

#[test]
fn every_usual_form_gives_the_clean_result() {
    for text in [
        "x,y,vx,vy\n1.5,20,-0.25,4\n300.125,6,7,0.5\n",
        "\u{feff}x,y,vx,vy\r\n1.5,20,-0.25,4\r\n300.125,6,7,0.5",
        "x,y,vx,vy\r1.5,20,-0.25,4\r300.125,6,7,0.5\r",
        "sep=;\nX;Y;VX;VY\n1,5;20;-0,25;4\n300,125;6;7;0,5\n;;;\n",
        "x\ty\tvx\tvy\n1,5\t20\t\u{2212}0,25\t4\n300,125\t6\t7\t0,5\n",
        "x,y,vx,vy\n\"1,5\",20,\"-0,25\",4\n\"300,125\",6,7,\"0,5\"\n",
        "# x y vx vy\n  1.5      20  -0.25  4\n# a remark\n  300.125  6   7      5e-1\n",
        "Start in x, y, vx and vy\n\n name , V_y (m/s), v_x , y [m], x\n\
         \"a,\nb\", 4, -0.25, 20, \"1.5\"\n\n#2,0.5,7,6,300.125,\n",
        "x;y;vx;vy;note\r\n[m];(m);m/s;m/s;-\r\n1,5;20;-0,25;4;a\r\n300,125;6;7;0,5;b",
        "x,y,z,vx,vy,vz\n1.5,20,0,-0.25,4,0\nx,y,z,vx,vy,vz\n300.125,6,0,7,0.5,0\n",
    ] {
        assert_eq!(read(text), Ok(ROWS.into()), "{text}");
    }
    let utf16 = "\u{feff}x\ty\tvx\tvy\n1.5\t20\t-0.25\t4\n300.125\t6\t7\t0.5".encode_utf16();
    assert_eq!(read(utf16.flat_map(u16::to_le_bytes).collect::<Vec<u8>>()), Ok(ROWS.into()));
}

#[test]
fn a_fault_is_named_with_its_file_and_line() {
    for (text, expected) in [
        ("", "start.csv: the table has no header"),
        ("1,2,3,4\n", "start.csv: the table has no header"),
        ("x,y,vx,vy\n", "start.csv:1: the table has a header but no rows"),
        ("Title\nx,y,vx\n1,2,3\n", "start.csv:2: the table has no column `vy`"),
        ("x,y,vx,vy,X\n1,2,3,4,5\n", "start.csv:1: the table has more than one column `x`"),
        ("x,y,vx,vy\r\n1,2,3,4\r\n\r\n1,two,3,4\r\n", "start.csv:4: column `y`: \"two\" is not a number"),
        ("x,y,vx,vy\n1,2,3\n", "start.csv:2: column `vy` is empty"),
        ("x,y,vx,vy\n#N/A,2,3,4\n", "start.csv:2: column `x`: \"#N/A\" is not a number"),
        ("x,y,vx,vy\n1,2,NaN,4\n", "start.csv:2: column `vx`: \"NaN\" is not a finite number"),
        ("x,y,vx,vy\nm,m,-,-\n1,2,3,-\n", "start.csv:3: column `vy`: \"-\" is not a number"),
        ("x,y,vx,vy\n1e13,2,3,4\n", "start.csv:2: column `x`: \"1e13\" is beyond the limit"),
        ("x,y,vx,vy\n1,5,2,3,4\n", "start.csv:2: the row has 5 cells, but the header has 4"),
        (
            "x,y,vx,vy\n\"1,234\",2,3,4\n",
            "start.csv:2: the comma in \"1,234\" could mark decimals or thousands",
        ),
        ("x;y;vx;vy\n1,5;2;3;4\n1.234;2;3;4\n", "start.csv:3: column `x`: \"1.234\" mixes points and commas"),
        ("x,y,vx,vy,note\n1,2,3,4,\"open\n5,6,7,8,\n", "start.csv:2: a quote opens"),
        ("x,y,z,vx,vy,vz\n1,2,3,4,5,6\n", "start.csv:2: column `z`: \"3\" is not 0, but the world is 2D"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(expected), "{text:?} gave {error}");
    }
}

#[test]
fn a_walker_needs_only_a_position() {
    for (text, expected) in [
        ("y,x\n2,1\n", "Ok([1.0, 2.0])"),
        ("Starts x y\nx y goal_x goal_y\n1 2 3 4\n", "Ok([1.0, 2.0, 3.0, 4.0])"),
        ("x,y,speed\n1,2,3\n4,5\n", "Ok([1.0, 2.0, NaN, NaN, NaN, 3.0, 4.0, 5.0, NaN, NaN, NaN, NaN])"),
        ("x,y,Goal X,Goal Y,Radius [m]\n1,2,,,0.3\n", "Ok([1.0, 2.0, NaN, NaN, 0.3])"),
        (
            "x/cm,y (mm),goal_x,goal_y,radius,Speed [cm/s]\n100,2000,3,4,1,50\n",
            "Ok([1.0, 2.0, 3.0, 4.0, 1.0, 0.5])",
        ),
        ("x,y\ncm,cm\n100,200\n", "Ok([1.0, 2.0])"),
        ("x,y,speed (km/h)\n1,2,5\n", "start.csv:1: the unit \\\"km/h\\\" is not one for walkers"),
        ("x,y,goal_x\n1,2,3\n", "start.csv:1: the table has only one of `goal_x` and `goal_y`"),
        ("x,y,goal_x,goal_y\n1,2,3,\n", "start.csv:2: column `goal_y` is empty"),
        ("x,y,speed\n,2,3\n", "start.csv:2: column `x` is empty"),
        ("x,y,speed,Speed\n1,2,3,4\n", "start.csv:1: the table has more than one column `speed`"),
        ("x,y,radius\n1,2,wide\n", "start.csv:2: column `radius`"),
    ] {
        let found = format!("{:?}", read_with(read_walkers, text));
        assert!(found.contains(expected), "{text:?} gave {found}");
    }
}

#[test]
fn the_search_for_a_header_has_an_end() {
    let late = "x\n".repeat(2000) + "x,y,vx,vy\n1,2,3,4\n";
    assert!(read(late).unwrap_err().starts_with("start.csv:1: the table has no column `y`"));
    let wide = "x,y,vx,vy".to_owned() + &",more".repeat(60_000) + "\n1,2,3,4\n";
    assert!(read(wide).unwrap_err().ends_with("its first line is longer than 256 KiB"));
}

#[test]
fn an_oversized_table_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_TABLE_BYTES + 1).unwrap();
    assert!(read_agents(file.path(), 2).unwrap_err().to_string().contains("limit of 2048 MiB"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_numbers_read_back_exactly_in_any_layout(
        rows in prop::collection::vec(prop::array::uniform4(-1e12..1e12f64), 1..8),
        order in Just([0, 1, 2, 3]).prop_shuffle(),
        (delimiter, mark) in prop::sample::select(vec![(",", "."), (" ; ", ","), ("\t", "."), ("  ", ".")]),
        ending in prop::sample::select(vec!["\n", "\r\n", "\n\n"]),
    ) {
        let mut text = order.map(|column| ["x", "y", "vx", "vy"][column]).join(delimiter);
        for row in &rows {
            let cells = order.map(|column| row[column].to_string().replace('.', mark));
            write!(text, "{ending}{}", cells.join(delimiter))?;
        }
        prop_assert_eq!(read(text), Ok(rows.concat()));
    }

    #[test]
    fn any_text_gives_finite_rows_or_an_error_that_names_the_file(body in "[-0-9.,;\"e# é\t\r\n]{0,40}") {
        match read(format!("x,y,vx,vy\n{body}")) {
            Ok(numbers) => prop_assert!(numbers.iter().all(|number| number.is_finite())),
            Err(error) => prop_assert!(error.starts_with("start.csv:")),
        }
    }
}
